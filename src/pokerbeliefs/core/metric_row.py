"""The one shape of every reported number. This is light, since the config reads it."""

from typing import TypedDict

from pokerbeliefs.core.arrays import Array


class MetricRow(TypedDict, total=False):
    """The columns of metrics.csv, in order, as far as `n`. Those before `value` are its key."""

    analysis: str
    dataset: str
    model: str
    seed: int
    site: str
    target: str
    variant: str
    features: str
    probe: str
    layer: int | None
    metric: str
    step: int | None
    percentile: int | None
    dose: float
    unit: int | None
    value: float
    low: float
    high: float
    n: int
    draws: Array
    """The value, and then its value on each resample of the hands."""
    sample: str
    """Rows that share this were resampled alike, so their draws are paired."""
