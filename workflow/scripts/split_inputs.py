"""Unpacks what the rules that read a few hands of each split share."""

from pathlib import Path

from job import paths

from pokerbeliefs.core.metrics import METRICS, metrics_table
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.probes.betting import betting_in


def load_betting(inputs, params, sizes):
    splits = {split: read_hands(*paths(inputs[split]), most=count) for split, count in sizes}
    return betting_in(splits, params.context)


def write_metrics(rows, params, file, **shared):
    where = {"dataset": "simulated", "site": "decision"} | params.labels | shared
    METRICS.write(metrics_table(rows, **where), Path(file))
