from functools import partial
from pathlib import Path

from job import paths, running

from pokerbeliefs.core.metrics import DETAILS, write_metrics
from pokerbeliefs.core.tensor_files import read_tensors
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.rows import decision_rows
from pokerbeliefs.studies.answers.moments import model_answers
from pokerbeliefs.studies.answers.network import AnswerNetwork
from pokerbeliefs.studies.answers.run import study_answers

with running(snakemake) as (inputs, output, params):
    hands = read_hands(*paths(inputs.test), most=params.hands)
    rows = decision_rows({"test": hands}, params.context, params.game.agents)
    network = AnswerNetwork(params.game, params.network)
    network.load_state_dict(read_tensors(Path(inputs.network))[0])
    answerers = {
        "trained": partial(model_answers, load_model(inputs.trained, params.device)),
        "answer_network": network.answers,
    }
    rows = rows.from_random_seats(params.seed)
    metrics, calibration = study_answers(rows, answerers, params.is_asked)
    write_metrics(metrics, output.metrics, **params.key)
    DETAILS.write(calibration, Path(output.details))
