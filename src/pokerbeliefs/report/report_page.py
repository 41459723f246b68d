"""The one page that reports an experiment."""

import base64
import json
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from pokerbeliefs.core.metrics import select
from pokerbeliefs.core.project import PROJECT
from pokerbeliefs.core.receipts import Receipt
from pokerbeliefs.model.abilities import was_ever_asked
from pokerbeliefs.model.folders import read_shape
from pokerbeliefs.model.record import ModelRecord, read_record, weights_sha256
from pokerbeliefs.report.catalogue import catalogue
from pokerbeliefs.report.claims import claim_score, judge_claims
from pokerbeliefs.report.comparison import compare, split_recipes
from pokerbeliefs.report.comparison_formats import readable
from pokerbeliefs.report.findings import findings, short_answer
from pokerbeliefs.report.pages import HandPage, write_page
from pokerbeliefs.report.text_summary import constant_targets, real_hand_counts

PLURIBUS_PLAY = PROJECT / "resources" / "pluribus_play.csv"
_BESIDE_PAPER = ("trained", "untrained", "untrained_wide")


class ModelFacts(NamedTuple):
    shape: dict[str, Any]
    record: ModelRecord | None
    weights_sha256: str

    @property
    def was_asked(self) -> bool:
        return self.record is not None and was_ever_asked(self.record)

    @staticmethod
    def of(folder: Path) -> "ModelFacts":
        shape = read_shape(folder)
        return ModelFacts(shape, read_record(folder), weights_sha256(folder))


class Experiment(NamedTuple):
    name: str
    model: str
    """The value of the `model` column that the claims are about."""
    facts: ModelFacts | None
    settings: dict[str, Any]
    ran: list[str]
    """What claims may need: the studies that were on, and their targets."""
    cautions: list[str]
    left_out: list[str]
    receipts: list[Receipt]


def write_report(
    experiment: Experiment,
    metrics: pd.DataFrame,
    figures: list[Path],
    hands: list[HandPage],
    path: Path,
) -> None:
    """`figures` are PNG files named as in the catalogue. The page holds them, and the hands."""
    claims = list(judge_claims(metrics, experiment.model, experiment.ran))
    recipes = split_recipes(metrics)
    comparison = compare(recipes) if len(recipes) > 1 else None
    write_page(
        "report.html",
        path,
        experiment=experiment,
        claims=claims,
        short_answer=short_answer(claims),
        findings=list(findings(claims)),
        beside_paper=[
            _beside_paper(c.about, recipes[experiment.model]) for c in claims if "paper" in c.about
        ],
        comparison=comparison
        and {"cells": readable(comparison), "conclusions": comparison.conclusions},
        counts=list(real_hand_counts(metrics)),
        left_out=[*experiment.left_out, *constant_targets(metrics)],
        groups=catalogue().groups,
        sections=_sections(figures),
        drawn=[figure.stem for figure in figures],
        hands=hands,
        play=_play(metrics),
        settings=json.dumps(experiment.settings, indent=1),
        **_provenance(experiment.receipts),
    )


def _beside_paper(about: dict[str, Any], metrics: pd.DataFrame) -> dict[str, Any]:
    """Each model's score by the paper's measure; and for classes, its balanced accuracy too."""
    measure = about["where"]["metric"]
    measures = [measure, "balanced_accuracy"] if measure == "accuracy" else [measure]
    scores = [
        [claim_score(about, metrics, name, metric=m) for m in measures] for name in _BESIDE_PAPER
    ]
    return about["paper"] | {"measure": about["measure"], "scores": scores}


def _sections(figures: list[Path]) -> dict[str, list[dict[str, str]]]:
    pictures = {file.stem: base64.b64encode(file.read_bytes()).decode() for file in figures}
    sections = defaultdict(list)
    for name, about in catalogue().figures.items():
        if name in pictures:
            heading = catalogue().headings[about["heading"]]
            sections[heading].append(about | {"name": name, "png": pictures[name]})
    return sections


def _play(metrics: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Rows of metrics by dataset and metric. With no real hands, Pluribus's stand in."""
    play = select(metrics, analysis="play")
    if set(play["dataset"]) == {"simulated"}:
        play = pd.concat([play, pd.read_csv(PLURIBUS_PLAY)])
    return {
        dataset: rows.set_index("metric").to_dict("index")
        for dataset, rows in play.groupby("dataset", sort=False)
    }


def _provenance(receipts: list[Receipt]) -> dict[str, Any]:
    versions, by_rule = defaultdict(set), defaultdict(list)
    jobs = {receipt["job"]: receipt for receipt in receipts}.values()
    for job in sorted(jobs, key=lambda job: job["finished"]):
        for package, version in job.get("packages", {}).items():
            versions[package].add(version)
        by_rule["figures" if job["rule"].startswith("figure_") else job["rule"]].append(job)
    return {"versions": versions, "rules": by_rule}
