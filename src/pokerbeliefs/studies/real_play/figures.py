"""Who reads real players best, and how like them the simulated table plays."""

import pandas as pd
from matplotlib.figure import Figure

from pokerbeliefs.core.metrics import select
from pokerbeliefs.report.style import interval_bars, interval_reach, look, panels

_BARS = {
    "nats gained on the cards held": {"metric": "nats_gained", "variant": "all"},
    "log loss of actions after the flop (less is better)": {
        "metric": "action_loss",
        "variant": "postflop",
    },
}
_PLAY = {"vpip": "VPIP", "pfr": "PFR", "flops_seen": "flops", "showdowns": "showdowns"}


def real_play(metrics: pd.DataFrame) -> Figure:
    datasets = list(metrics.groupby("dataset", sort=False))
    title = "Real players, on sittings that nothing was fitted to, with 95% intervals"
    figure, grid = panels(title, 3 * len(datasets), 1, (7.5, 2.0))
    for (name, rows), (*bars, shares) in zip(datasets, grid.reshape(-1, 3), strict=True):
        for (measure, key), axes in zip(_BARS.items(), bars, strict=True):
            if len(scores := select(rows, **key).drop_duplicates("features")):
                interval_bars(axes, scores)
            else:
                axes.set_axis_off()
                axes.text(0.5, 0.5, "too few known cards", ha="center")
            axes.set_title(f"{name}: {measure}")
        play = rows[rows["metric"].isin(_PLAY)]
        for place, (features, own) in enumerate(play.groupby("features", sort=False)):
            label, colour = look(features)
            places = own["metric"].map(list(_PLAY).index) + 0.27 * (place - 1)
            reach = interval_reach(own)
            shares.bar(places, own["value"], 0.25, yerr=reach, color=colour, label=label)
        shares.set_xticks(range(len(_PLAY)), _PLAY.values())
        shares.set(title=f"{name}: how the table plays", ylabel="share")
        shares.legend(fontsize="small", loc="upper left")
    return figure
