"""One probe and its controls as plain text."""

from collections.abc import Iterator

import pandas as pd

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.catalogue import catalogue
from pokerbeliefs.report.selection import headline, with_rivals
from pokerbeliefs.report.text_summary import constant_targets, with_interval


def probe_table(metrics: pd.DataFrame) -> Iterator[str]:
    """A block for each kind of probe, and for each variant of the target."""
    yield from constant_targets(metrics)
    for (target, variant), rows in select(metrics, analysis="probes").groupby(
        ["target", "variant"], sort=False
    ):
        rows = headline(rows, "r" if target.startswith("equity") and variant == "natural" else "r2")
        for _, ours in select(rows, features="trained").iterrows():
            key = {"variant": variant, "probe": ours["probe"], "metric": f"{ours['metric']}_gain"}
            gains = select(metrics, **key).set_index("features")
            subject = target if variant == "natural" else f"{target}, less what the prior tells"
            yield f"\n{subject}: {ours['probe']} probe, {ours['metric']} on {ours['n']:,} test rows"
            yield f"{'':50}{'layer':7}{'score [95%]':26}the trained model's gain [95%]"
            for _, row in with_rivals(rows, ours["probe"]).iterrows():
                name = row["features"]
                label = catalogue().features.get(name, [name])[0]
                layer = "" if pd.isna(row["layer"]) else row["layer"]
                gain = with_interval(gains.loc[name]) if name in gains.index else ""
                yield f"{label:52}{layer!s:5}{with_interval(row):26}{gain}".rstrip()
