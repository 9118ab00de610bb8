"""Takes neighbouring pairs of runs for as long as a time allowance lasts."""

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
    deadline = clock() + quota.seconds
    baseline_times: list[float] = []
    other_times: list[float] = []
    turns = [(baseline, baseline_times), (other, other_times)]
    while quota.wants_more(len(other_times), clock() < deadline):
        for run, times in turns:
            times.append(run())
        turns.reverse()
    return baseline_times, other_times


def take_shared_pairs(
    baseline: Callable[[], float],
    other: Callable[[], float],
    quota: Quota,
    clock: Callable[[], float],
) -> tuple[list[float], list[float]]:
    """Runs both at once on one core, where they take turns and so meet the same noise."""
    deadline = clock() + quota.seconds
    baseline_times: list[float] = []
    other_times: list[float] = []
    core = {min(os.sched_getaffinity(0))}
    with ThreadPoolExecutor(2, initializer=os.sched_setaffinity, initargs=(0, core)) as pool:
        while quota.wants_more(len(other_times), clock() < deadline):
            first, second = pool.submit(baseline), pool.submit(other)
            baseline_times.append(first.result())
            other_times.append(second.result())
    return baseline_times, other_times
