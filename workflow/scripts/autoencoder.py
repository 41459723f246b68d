from pathlib import Path

from job import running

from pokerbeliefs.core.metrics import write_metrics
from pokerbeliefs.interpret.autoencoder import save_autoencoder
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.loading import load_rows
from pokerbeliefs.studies.autoencoder.run import study_autoencoders

with running(snakemake) as (inputs, output, params):
    models = [load_model(folder, params.device) for folder in (inputs.trained, inputs.untrained)]
    rows, metrics = load_rows(inputs, params.autoencoder.hands, params.context), []
    for learned in study_autoencoders(*models, rows, params.autoencoder):
        folder = Path(output.folder, f"layer_{learned.layer:02d}")
        save_autoencoder(learned.autoencoder, folder)
        learned.top_hands.to_csv(folder / "top_hands.csv", index=False, float_format="%.4g")
        metrics += learned.metrics
    write_metrics(metrics, output.metrics, analysis="autoencoder", site="decision", **params.key)
