from pathlib import Path
from tempfile import TemporaryDirectory

from job import running

from pokerbeliefs.benchmark.dataset import open_dataset
from pokerbeliefs.benchmark.scoring import score_stream
from pokerbeliefs.config import EXPORTED
from pokerbeliefs.core.metrics import write_metrics
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.extraction import write_stream
from pokerbeliefs.probes.own_features import checked_features
from pokerbeliefs.probes.probe_set import open_stream

with (
    running(snakemake) as (inputs, output, params),
    TemporaryDirectory(dir=Path(output[0]).parent) as scratch,
):
    dataset = open_dataset(params.own.dataset, params.agents)
    models = (load_model(inputs[name], params.device) for name in ("trained", "untrained"))
    write_stream(dataset.rows.points(), *models, Path(scratch))
    stream = open_stream(Path(scratch))
    stream.layers.update(checked_features(params.own.files, len(dataset.rows)))
    metrics = [
        row | {"dataset": EXPORTED}
        for entry in params.own.targets
        for row in score_stream(dataset, stream, entry, params.fitting, True, params.device)
    ]
    write_metrics(metrics, output[0], **params.key)
