"""Takes neighbouring pairs of runs for as long as a time allowance lasts."""

import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass


@dataclass(frozen=True)
class Quota:
    seconds: float
    fewest: int
    most: int

    def wants_more(self, taken: int, has_time: bool) -> bool:
        return taken < self.most and (taken < self.fewest or has_time)


def take_pairs(
    baseline: Callable[[], float],
    other: Callable[[], float],
    quota: Quota,
    clock: Callable[[], float],
) -> tuple[list[float], list[float]]:
    """Alternates which runs first, so that neither drift nor a warm cache favours a side."""
    turns = itertools.cycle((False, True))

    def pair() -> tuple[float, float]:
        return (other(), baseline())[::-1] if next(turns) else (baseline(), other())

    return _repeat(pair, quota, clock)


def take_shared_pairs(
    baseline: Callable[[], float],
    other: Callable[[], float],
    quota: Quota,
    clock: Callable[[], float],
) -> tuple[list[float], list[float]]:
    """Runs both at once on one core, where they take turns and so meet the same noise."""
    core = {min(os.sched_getaffinity(0))}
    with ThreadPoolExecutor(2, initializer=os.sched_setaffinity, initargs=(0, core)) as pool:

        def pair() -> tuple[float, float]:
            first, second = pool.submit(baseline), pool.submit(other)
            return first.result(), second.result()

        return _repeat(pair, quota, clock)


def _repeat(
    pair: Callable[[], tuple[float, float]], quota: Quota, clock: Callable[[], float]
) -> tuple[list[float], list[float]]:
    deadline = clock() + quota.seconds
    pairs: list[tuple[float, float]] = []
    while quota.wants_more(len(pairs), clock() < deadline):
        pairs.append(pair())
    return [first for first, _ in pairs], [second for _, second in pairs]
