"""Picking the rows of metrics that claims, figures and summaries show."""

import pandas as pd

from pokerbeliefs.core.metrics import select


def at_top_percentile(table: pd.DataFrame) -> pd.DataFrame:
    """Of rows that were balanced in several ways, the headline ones. Other rows all stay."""
    percentiles = table["percentile"].astype("Float64")
    return table[(percentiles == percentiles.max()).fillna(True)]


def headline(metrics: pd.DataFrame, regression_metric: str = "r") -> pd.DataFrame:
    """One experiment's rows at its highest percentile, under one metric."""
    has = set(metrics["metric"])
    metric = next(
        (m for m in ("accuracy", "balanced_accuracy", regression_metric) if m in has), "r2"
    )
    return select(at_top_percentile(metrics), metric=metric)


def with_rivals(metrics: pd.DataFrame, probe: str) -> pd.DataFrame:
    """The rows of one kind of probe, and those of the controls that need no probe."""
    return metrics[metrics["probe"].isin([probe, "trees", "constant"])]


def value(metrics: pd.DataFrame, **wanted: object) -> float:
    """The one value with this key."""
    return select(metrics, **wanted)["value"].item()
