import json
from pathlib import Path

from job import paths, running

from pokerbeliefs.choosing import Players
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.model.abilities import Ability, abilities
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.report.pages import HandPage, write_hand_page
from pokerbeliefs.studies.hand_pages.cache import (
    PAGE_PROBES_FILE,
    new_page_probes,
    owner_of,
    stored_page_probes,
)
from pokerbeliefs.studies.hand_pages.page_probes import save_page_probes
from pokerbeliefs.studies.hand_pages.run import explain, hands_with_river_bets

HANDS_SEARCHED_A_PAGE = 200

with running(snakemake) as (inputs, output, params):
    model, game = load_model(inputs.trained, params.device), params.recipe.game
    owner, its_own = owner_of(model, game), Path(inputs.trained, PAGE_PROBES_FILE)
    probes = stored_page_probes([its_own], owner) or new_page_probes(model, params.recipe)
    save_page_probes(probes, owner, Path(output[0], PAGE_PROBES_FILE))
    hands = read_hands(*paths(inputs.hands), most=HANDS_SEARCHED_A_PAGE * params.examples)
    chosen = hands_with_river_bets(hands, params.examples, model.config.max_position_embeddings)
    players = Players(game.agents, are_simulated=True)
    can_be_asked = Ability.QUESTIONS in abilities(Path(inputs.trained))
    for number, hand in enumerate(chosen, start=1):
        explanation = explain(model, probes, players, hand, can_be_asked=can_be_asked)
        page = HandPage(explanation, f"Hand {number}", params.model)
        file = Path(output[0], f"hand-{number:02d}.html")
        write_hand_page(page, file, report="../report.html#hands")
        file.with_suffix(".json").write_text(json.dumps(page._asdict()), encoding="utf-8")
