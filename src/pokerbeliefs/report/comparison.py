"""Which recipe is better? Means over seeds, and differences that allow for hands and seeds."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.metrics import METRICS, read_metrics_csv, select
from pokerbeliefs.report.catalogue import catalogue
from pokerbeliefs.report.claims import STANDARD_ERRORS, UNDECIDED, Score
from pokerbeliefs.report.selection import at_top_percentile

BETTER, WORSE = "better", "worse"


class Comparison(NamedTuple):
    table: pd.DataFrame
    """A row for each measure and recipe. Differences are from the first that has the measure."""
    conclusions: list[str]


def read_recipes(folders: list[Path]) -> dict[str, pd.DataFrame]:
    """Each recipe's metrics, under as short a name as tells it from the others."""
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise InputError("a results folder is given twice")
    names = Counter(folder.resolve().name for folder in folders)
    recipes: dict[str, pd.DataFrame] = {}
    for folder in folders:
        name = folder.resolve().name if names[folder.resolve().name] == 1 else str(folder)
        own = split_recipes(_read_results(folder))
        if not own:
            raise InputError(f"{folder} has no scores of a poker model")
        prefix = f"{name}/" if len(folders) > 1 else ""
        recipes |= {prefix + model if len(own) > 1 else name: rows for model, rows in own.items()}
    return recipes


def split_recipes(metrics: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """One experiment's finished models on simulated hands, by recipe."""
    rows = select(metrics, dataset="simulated").dropna(subset="seed")
    return dict(iter(rows[rows["step"].isna()].groupby("model", sort=False)))


def compare(recipes: Mapping[str, pd.DataFrame]) -> Comparison:
    if len(recipes) < 2:
        raise InputError("there is only one recipe: give more results folders, or one of a sweep")
    rows: list[dict[str, Any]] = []
    conclusions = []
    for measure, key in catalogue().compared.items():
        found = {name: select(own, features="trained", **key) for name, own in recipes.items()}
        found = {
            name: own[np.isfinite(own[["value", "low", "high"]]).all(axis=1)]
            for name, own in found.items()
        }
        scores = {name: at_top_percentile(own) for name, own in found.items() if len(own)}
        if len(scores) > 1:
            rows += _rows(measure, scores)
            conclusions.append(f"{measure[0].upper()}{measure[1:]}: {_conclusion(scores)}.")
    if not rows:
        raise InputError(f"no two recipes share any of these: {'; '.join(catalogue().compared)}")
    table = pd.DataFrame(rows)
    return Comparison(table, [*conclusions, *_caveats(table)])


def difference(ours: pd.DataFrame, theirs: pd.DataFrame) -> Score:
    """Of two recipes' means, each from a row for each seed, with Welch's 95% interval."""
    value = ours["value"].mean() - theirs["value"].mean()
    if _are_paired(ours, theirs):
        draws = np.mean(list(ours["draws"]), axis=0) - np.mean(list(theirs["draws"]), axis=0)
        over_hands = np.nanvar(draws[1:], ddof=1)
    else:
        reaches = ((rows["high"] - rows["low"]).mean() / 2 for rows in (ours, theirs))
        over_hands = sum((reach / STANDARD_ERRORS) ** 2 for reach in reaches)
    # Each part is a variance of the mean over seeds, and its degrees of freedom.
    parts = [
        (rows["value"].var() / len(rows), len(rows) - 1) for rows in (ours, theirs) if len(rows) > 1
    ]
    if len(parts) == 1:  # A recipe with one seed is taken to vary as much as the other does.
        ((variance, freedom),) = parts
        parts = [(variance * (freedom + 2), freedom)]
    variance = over_hands + sum(part for part, _ in parts)
    doubt = sum(part**2 / freedom for part, freedom in parts)
    reach = stdtrit(variance**2 / doubt if doubt else np.inf, 0.975) * variance**0.5
    return Score(value, value - reach, value + reach)


def _rows(measure: str, scores: dict[str, pd.DataFrame]) -> Iterator[dict[str, Any]]:
    first, baseline = next(iter(scores.items()))
    for name, own in scores.items():
        row = {"measure": measure, "recipe": name, "seeds": len(own), "mean": own["value"].mean()}
        row["seed_sd"] = own["value"].std()
        if name != first:
            value, low, high = difference(own, baseline)
            row |= {"against": first, "difference": value, "low": low, "high": high}
            row["paired"] = _are_paired(own, baseline)
            row["verdict"] = BETTER if low > 0 else WORSE if high < 0 else UNDECIDED
        yield row


def _conclusion(scores: dict[str, pd.DataFrame]) -> str:
    best = max(scores, key=lambda name: scores[name]["value"].mean())
    others = (name for name in scores if name != best)
    close = [name for name in others if difference(scores[best], scores[name]).low <= 0]
    if close:
        return f"{best} is highest, but not surely above {', '.join(close)}"
    has_lone_seeds = min(map(len, scores.values())) == 1
    return f"{best} is best{', of these seeds' if has_lone_seeds else ''}"


def _caveats(table: pd.DataFrame) -> Iterator[str]:
    if len(lone := table["recipe"][table["seeds"] == 1].unique()):
        yield (
            f"With one seed, the luck of training is not measured for {', '.join(lone)}."
            " Between two such recipes a verdict is about the two models alone."
        )
    if len(apart := table["recipe"][table["paired"].eq(False)].unique()):
        yield (
            f"Some differences are not paired, for {', '.join(apart)}: the test hands or the game"
            " differ, or the results keep no resamples."
        )


def _are_paired(ours: pd.DataFrame, theirs: pd.DataFrame) -> bool:
    samples = pd.concat([ours, theirs]).get("sample")
    return samples is not None and samples.notna().all() and samples.nunique() == 1


def _read_results(folder: Path) -> pd.DataFrame:
    if (folder / "metrics.parquet").is_file():
        return METRICS.read_frame(folder / "metrics.parquet")
    if not (folder / "metrics.csv").is_file():
        raise InputError(f"{folder} is not a folder of finished results: it has no metrics.csv")
    return read_metrics_csv(folder / "metrics.csv")
