import unittest
from random import Random

from harness import stats
from harness.pairing import Quota, take_pairs


def noisy_times(random: Random, seconds: float, count: int, bursts: float = 0) -> list[float]:
    return [
        seconds * random.lognormvariate(0, 0.05) * (2 if random.random() < bursts else 1)
        for _ in range(count)
    ]


class SpeedupTest(unittest.TestCase):
    def test_interval_covers_the_truth_95_times_in_100(self) -> None:
        random = Random(1)
        for pairs in (3, 8, 40):
            found = [
                stats.speedup(noisy_times(random, 1.2, pairs), noisy_times(random, 1, pairs))
                for _ in range(1000)
            ]
            self.assertAlmostEqual(
                sum(s.low < 1.2 < s.high for s in found) / 1000, 0.95, delta=0.025
            )

    def test_shared_pairs_count_only_where_the_plain_ones_agree(self) -> None:
        plain = stats.Speedup(1.05, 1.01, 1.09)
        near, far = stats.Speedup(1.03, 1.02, 1.04), stats.Speedup(1.12, 1.11, 1.13)
        self.assertEqual(stats.sharpened(plain, near), near)
        self.assertEqual(stats.sharpened(plain, far), plain)

    def test_bursts_of_load_barely_move_the_ratio(self) -> None:
        random = Random(2)
        found = stats.speedup(noisy_times(random, 1, 60), noisy_times(random, 1, 60, bursts=0.1))
        self.assertAlmostEqual(found.ratio, 1, delta=0.04)

    def test_t_quantiles_match_the_table(self) -> None:
        for freedom, quantile in ((2, 4.303), (5, 2.571), (10, 2.228), (60, 2.000)):
            self.assertAlmostEqual(stats.student_t_975(freedom), quantile, delta=0.005)

    def test_a_removed_repeat_loop_does_not_scale(self) -> None:
        self.assertTrue(stats.time_scales(400, 0.080, 100, 0.023))
        self.assertTrue(stats.time_scales(1, 0.080, 3, 0.220))
        self.assertFalse(stats.time_scales(400, 0.006, 100, 0.005))


class PairingTest(unittest.TestCase):
    def order(self, quota: Quota) -> str:
        runs: list[str] = []

        def run(name: str) -> float:
            runs.append(name)
            return 1

        take_pairs(lambda: run("a"), lambda: run("b"), quota, clock=lambda: len(runs))
        return "".join(runs)

    def test_alternates_until_the_allowance_is_spent(self) -> None:
        self.assertEqual(self.order(Quota(seconds=6, fewest=1, most=9)), "abbaab")

    def test_bounds_outrank_the_allowance(self) -> None:
        self.assertEqual(self.order(Quota(seconds=0, fewest=2, most=9)), "abba")
        self.assertEqual(self.order(Quota(seconds=99, fewest=1, most=2)), "abba")
