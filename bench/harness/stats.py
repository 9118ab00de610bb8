"""Speedups from paired times."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev


@dataclass(frozen=True)
class Speedup:
    ratio: float
    low: float
    high: float


def speedup(baseline: Sequence[float], other: Sequence[float]) -> Speedup:
    """The 20% trimmed mean of the pairs' log ratios, with Tukey and McLaughlin's 95% interval.

    Trimming discards the pairs that a burst of load hit. Unlike the median's interval, this one
    exists for the three pairs that a slow program gets.
    """
    logs = sorted(math.log(a / b) for a, b in zip(baseline, other, strict=True))
    count = len(logs)
    cut = count // 5
    kept = logs[cut : count - cut]
    winsorised = [kept[0]] * cut + kept + [kept[-1]] * cut
    error = stdev(winsorised) * math.sqrt(
        count * (count - 1) / (len(kept) * (len(kept) - 1)) / count
    )
    centre, margin = fmean(kept), student_t_975(len(kept) - 1) * error
    return Speedup(math.exp(centre), math.exp(centre - margin), math.exp(centre + margin))


def sharpened(plain: Speedup, shared: Speedup) -> Speedup:
    """The figure from pairs that shared a core, if it is the sharper and the plain pairs agree."""
    agrees = plain.low <= shared.ratio <= plain.high
    return shared if agrees and shared.high / shared.low < plain.high / plain.low else plain


def student_t_975(freedom: int) -> float:
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    # Abramowitz and Stegun 26.7.5, evaluated at the normal quantile.
    return 1.95996 + 2.37227 / freedom + 2.82250 / freedom**2 + 2.55585 / freedom**3


def time_scales(count: int, seconds: float, other_count: int, other_seconds: float) -> bool:
    """Whether the time is nearer, on a log scale, to proportional to the count than to constant."""
    return math.log(seconds / other_seconds) / math.log(count / other_count) > 0.5
