"""From a model to a scored method: how much of a hand's equity survives in eight components?

Run it in an empty folder. It takes a model's name or folder, and by default the reference model.
"""

import sys

from sklearn.decomposition import PCA

import pokerbeliefs as pb

model = sys.argv[1] if len(sys.argv) > 1 else "reference"
dataset = pb.write_dataset("decisions", hands=1000, seed=0, model=model, layers=[3])

# The method. It learns from the rows for fitting alone, and then gives features for every row.
stream = dataset.activations["trained"][3]
components = PCA(8, random_state=0).fit(stream[dataset.table["split"] == "fit"]).transform(stream)

metrics = pb.score_features(dataset, {"eight_components": components}, "equity_postflop")
metrics.to_csv("scores.csv", index=False)
best = metrics.query("analysis == 'probes' and metric == 'r'")
print(best[["features", "probe", "value", "low", "high"]].round(3).to_string(index=False))
