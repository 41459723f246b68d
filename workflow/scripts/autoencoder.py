from pathlib import Path

from job import running
from model_inputs import load_models
from split_inputs import load_betting, write_metrics

from pokerbeliefs.interpret.autoencoder import save_autoencoder
from pokerbeliefs.interpret.dictionaries import learn_dictionaries

with running(snakemake) as (inputs, output, params):
    betting, rows = load_betting(inputs, params, params.autoencoder.hands), []
    for learned in learn_dictionaries(*load_models(inputs, params), betting, params.autoencoder):
        folder = Path(output.folder, f"layer_{learned.layer:02d}")
        save_autoencoder(learned.autoencoder, folder)
        learned.top_hands.to_csv(folder / "top_hands.csv", index=False, float_format="%.4g")
        rows += learned.metrics
    write_metrics(rows, params, output.metrics, analysis="autoencoder")
