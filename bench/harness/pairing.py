"""Takes neighbouring pairs of runs for as long as a time allowance lasts."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Quota:
    seconds: float
    fewest: int
    most: int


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
    while len(other_times) < quota.most and (len(other_times) < quota.fewest or clock() < deadline):
        for run, times in turns:
            times.append(run())
        turns.reverse()
    return baseline_times, other_times
