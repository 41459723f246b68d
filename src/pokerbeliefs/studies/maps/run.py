"""Maps of the stream, by layer and sample size."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.interpret.maps import flatten
from pokerbeliefs.interpret.settings import MapMethod
from pokerbeliefs.probes.probe_set import ProbeSet
from pokerbeliefs.studies.maps.settings import MapSettings

_NEIGHBOURS = 10


def map_coordinates(
    points: ProbeSet,
    streams: dict[str, list[Array]],
    method: MapMethod,
    settings: MapSettings,
    threads: int,
) -> pd.DataFrame:
    """A map of each layer at each sample size, and of each random model at the largest.

    A model that has too few layers shows its last in place of the deeper ones.
    """
    last = len(streams["trained"]) - 1
    layers = settings.layers or [0, last // 2, last]
    if max(layers) > last:
        raise InputError(f"maps.layers: the model has no layer {max(layers)}")
    if len(points) <= _NEIGHBOURS:
        raise InputError(f"hands.maps: they give only {len(points)} points to map")
    sizes = sorted({min(size, len(points)) for size in settings.sizes})
    names = np.array(points.classes)[points.labels]
    tables = []
    for features, stream in streams.items():
        for size in sizes if features == "trained" else sizes[-1:]:
            for layer in sorted({min(layer, len(stream) - 1) for layer in layers}):
                x, y = flatten(stream[layer][:size], method, settings.seed, threads).T
                panel = {"features": features, "layer": layer, "size": size}
                panel |= {"hand": points.rows["hand"][:size], "label": names[:size]}
                tables.append(pd.DataFrame(panel | {"x": x, "y": y}))
    return pd.concat(tables, ignore_index=True)


def neighbour_agreement(coordinates: pd.DataFrame) -> Iterator[MetricRow]:
    """How often a point's ten nearest on each map share its rank. `shuffled` is chance."""
    for (features, layer, size), panel in coordinates.groupby(["features", "layer", "size"]):
        labels, bootstrap = pd.factorize(panel["label"])[0], Bootstrap(panel["hand"].to_numpy())
        nearest = NearestNeighbors(n_neighbors=_NEIGHBOURS).fit(panel[["x", "y"]]).kneighbors()[1]
        shares = {features: (labels[nearest] == labels[:, None]).mean(axis=1)}
        if features == "trained":
            shares["shuffled"] = (np.bincount(labels)[labels] - 1) / (len(labels) - 1)
        for name, share in shares.items():
            key = MetricRow(variant=f"points_{size}", features=name, layer=layer)
            yield key | bootstrap.estimate(bootstrap.means(share), metric="neighbour_agreement")
