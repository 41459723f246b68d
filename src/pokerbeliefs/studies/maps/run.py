"""Maps of the stream, by layer and sample size."""

import numpy as np
import pandas as pd

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.interpret.maps import flatten
from pokerbeliefs.interpret.settings import MapMethod
from pokerbeliefs.probes.probe_set import Extracted


def map_coordinates(
    data: Extracted,
    method: MapMethod,
    layers: list[int] | None,
    sizes: list[int],
    seed: int,
    threads: int,
) -> pd.DataFrame:
    """A map of each layer at each sample size, and of the untrained model at the largest."""
    last = len(data.layers["trained"]) - 1
    layers = layers or [0, last // 2, last]
    if max(layers) > last:
        raise InputError(f"maps.layers: the model has no layer {max(layers)}")
    sizes = [min(size, len(data.probe_set)) for size in sizes]
    names = np.array(data.probe_set.classes)[data.probe_set.labels]
    panels = [*(("trained", size) for size in sorted(set(sizes))), ("untrained", max(sizes))]
    tables = []
    for layer in sorted(set(layers)):
        for features, size in panels:
            x, y = flatten(data.layers[features][layer][:size], method, seed, threads).T
            panel = {"features": features, "layer": layer, "size": size}
            tables.append(pd.DataFrame(panel | {"label": names[:size], "x": x, "y": y}))
    return pd.concat(tables, ignore_index=True)
