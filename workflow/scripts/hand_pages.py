from pathlib import Path

from job import paths, running
from model_inputs import load_models

from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.interpret.explanation import explain, telling_hands
from pokerbeliefs.interpret.reader_cache import READERS_FILE, new_readers, owner_of
from pokerbeliefs.interpret.readers import save_readers
from pokerbeliefs.report.pages import write_hand_page

HANDS_SEARCHED_A_PAGE = 200

with running(snakemake) as (inputs, output, params):
    (model,), game = load_models(inputs, params), params.recipe.game
    readers = new_readers(model, params.recipe)
    save_readers(readers, owner_of(model, game), Path(output[0], READERS_FILE))
    hands = read_hands(*paths(inputs.hands), most=HANDS_SEARCHED_A_PAGE * params.examples)
    chosen = telling_hands(hands, params.examples, model.config.n_positions)
    for number, hand in enumerate(chosen, start=1):
        explanation, page = explain(model, readers, game, hand), f"hand-{number:02d}.html"
        write_hand_page(explanation, f"Hand {number}", params.model, Path(output[0], page))
