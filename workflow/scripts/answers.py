from pathlib import Path

from job import paths, running

from pokerbeliefs.core.metrics import DETAILS, write_metrics
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.rows import decision_rows
from pokerbeliefs.studies.answers.run import load_answerers, study_answers

with running(snakemake) as (inputs, output, params):
    hands = read_hands(*paths(inputs.test), most=params.hands)
    rows = decision_rows({"test": hands}, params.context, params.game.agents)
    model = load_model(inputs.trained, params.device)
    answerers = load_answerers(model, Path(inputs.network))
    rows = rows.from_random_seats(params.seed)
    metrics, calibration = study_answers(rows, answerers, params.is_asked)
    write_metrics(metrics, output.metrics, **params.key)
    DETAILS.write(calibration, Path(output.details))
