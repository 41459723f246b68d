"""Is the stream laid out by beliefs, or merely by street and seat?"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

from pokerbeliefs.core.intervals import Bootstrap
from pokerbeliefs.core.metric_row import MetricRow
from pokerbeliefs.probes.probe_set import Extracted
from pokerbeliefs.probes.scores import scores

COMPONENTS = 6


def explain_components(data: Extracted, layer: int) -> Iterator[MetricRow]:
    """How much of each leading principal component is linear in beliefs, or in street and seat.

    `data` has the weak, medium and strong probabilities as its labels.
    """
    rows = data.probe_set.rows
    fit, test = (np.flatnonzero(rows["split"] == split) for split in ("fit", "test"))
    place = pd.get_dummies(rows[["street", "seat"]].astype("category")).to_numpy(float)
    beliefs, bootstrap = data.probe_set.labels, Bootstrap(rows["hand"].to_numpy()[test])
    explanations = {
        "beliefs": beliefs,
        "street_and_seat": place,
        "both": np.hstack([beliefs, place]),
    }
    stream = data.layers["trained"][layer]
    count = min(COMPONENTS, stream.shape[1])
    components = PCA(count, random_state=0).fit(stream[fit]).transform(stream)
    for features, columns in explanations.items():
        predicted = LinearRegression().fit(columns[fit], components[fit]).predict(columns[test])
        for index in range(count):
            r2 = scores(bootstrap, components[test, index], predicted[:, index], None)["r2"]
            key = MetricRow(
                analysis="belief_geometry", variant=f"component_{index + 1}", unit=index + 1
            )
            yield key | bootstrap.estimate(r2, features=features, layer=layer, metric="r2")
