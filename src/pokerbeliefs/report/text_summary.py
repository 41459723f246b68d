"""The headline numbers as plain text."""

from collections.abc import Iterator

import pandas as pd

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.catalogue import catalogue
from pokerbeliefs.report.selection import headline, with_rivals

_SET_ASIDE = {
    "hands_seen_by_model": "are not scored, as the model or its policy learned from them",
    "files_unread": "files are not read to their end",
    "hands_turned_face_down": "are dealt face down, as their cards may come from a showdown",
}


def summarise(metrics: pd.DataFrame, cautions: list[str], left_out: list[str]) -> str:
    """For each model and dataset: its scores, and each probe beside its controls."""
    blocks = [*cautions, *real_hand_counts(metrics)]
    finished = metrics[metrics["step"].isna()]
    for (model, seed, dataset), rows in finished.groupby(["model", "seed", "dataset"], sort=False):
        lines = [f"== Model {model}, seed {seed}, on {dataset} test hands ==", *_model_scores(rows)]
        if len(table := pd.DataFrame(_probe_scores(select(rows, analysis="probes")))):
            lines += ["", table.to_string(index=False)]
        elif select(rows, metric="log_loss").empty:
            lines.append("Left out: probes and action losses, as no test hand has known cards.")
        blocks.append("\n".join(lines))
    blocks += [f"Left out: {reason}" for reason in (*left_out, *constant_targets(metrics))]
    return "\n\n".join(blocks) + "\n"


def real_hand_counts(metrics: pd.DataFrame) -> Iterator[str]:
    for dataset, rows in select(metrics, analysis="import").groupby("dataset", sort=False):
        counts = rows.set_index("metric")["value"]
        parts = [f"{counts['hands_read']:,.0f} of {rows['n'].max():,.0f} hands read"]
        parts += [f"{counts[key]:,.0f} {text}" for key, text in _SET_ASIDE.items() if counts[key]]
        yield f"{dataset}: {'; '.join(parts)}"


def constant_targets(metrics: pd.DataFrame) -> Iterator[str]:
    rows = select(metrics, metric="constant_label").drop_duplicates(["target", "dataset"])
    for row in rows.itertuples():
        yield f"{row.target} on {row.dataset} hands: its label never varies, so it has no score."


def with_interval(row: pd.Series) -> str:
    return f"{row['value']:z.3f} [{row['low']:z.3f}, {row['high']:z.3f}]"


def _model_scores(rows: pd.DataFrame) -> Iterator[str]:
    for name, key in catalogue().headlines.items():
        for _, row in select(rows, **key).iterrows():
            yield f"{name:<27}{with_interval(row)}"
    for _, row in select(rows, metric="hands_too_long").query("value > 0").iterrows():
        yield f"{row['value']:,.0f} hands are too long for the model, and left out"


def _probe_scores(probes: pd.DataFrame) -> Iterator[dict[str, str]]:
    updates = probes["variant"].isin(["less_prior"])
    probes = probes.assign(target=probes["target"].mask(updates, probes["target"] + " less prior"))
    for (site, target), rows in probes.groupby(["site", "target"], sort=False, dropna=False):
        is_equity = target in ("equity", "equity_preflop", "equity_postflop")
        rows = headline(rows, "r" if is_equity else "r2")
        for _, trained in select(rows, features="trained").iterrows():
            rivals = with_rivals(rows, trained["probe"])
            rivals = rivals.set_index("features")["value"].drop("trained")
            others = rivals.drop("untrained").fillna(0)
            yield {
                "site": "-" if pd.isna(site) else site,
                "target": target,
                "probe": trained["probe"],
                "metric": trained["metric"].replace("balanced_accuracy", "bal. acc."),
                "trained [95%]": with_interval(trained),
                "untrained": f"{rivals['untrained']:.3f}",
                "best other control": f"{others.max():.3f} {others.idxmax():<24}",
            }
