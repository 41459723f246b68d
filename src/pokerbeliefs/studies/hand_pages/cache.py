"""Finding a model's page probes: in its folder, in the cache, or else by fitting them."""

import hashlib
import logging
from pathlib import Path

from pokerbeliefs.core.cache import cache_entry
from pokerbeliefs.core.fingerprint import code_fingerprint, digest
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.model.stream import CausalModel
from pokerbeliefs.poker.policies.names import MYOPIC
from pokerbeliefs.poker.settings import GameSettings
from pokerbeliefs.probes.rows import betting_rows
from pokerbeliefs.studies.hand_pages.page_probes import (
    PageProbes,
    fit_page_probes,
    load_page_probes,
    save_page_probes,
)
from pokerbeliefs.studies.hand_pages.settings import PageProbeRecipe

logger = logging.getLogger(__name__)

PAGE_PROBES_FILE = "readers.safetensors"


def owner_of(model: CausalModel, game: GameSettings) -> str:
    """A hash of the weights and the game, which probes are good for and no others."""
    # The files that 0.1.0 stored name no policy, as there was only the default.
    unnamed = {"agents": {"policy"}} if game.agents.policy.source == MYOPIC else None
    weights = hashlib.sha256(game.model_dump_json(exclude=unnamed).encode())
    for _, tensor in sorted(model.state_dict().items()):
        weights.update(tensor.cpu().contiguous().numpy())
    return weights.hexdigest()


def new_page_probes(model: CausalModel, recipe: PageProbeRecipe) -> PageProbes:
    splits = {
        split: simulate(recipe.game, count, recipe.hand_seed, split)
        for split, count in recipe.hands
    }
    return fit_page_probes(
        model,
        betting_rows(splits, model.config.max_position_embeddings, recipe.game.agents),
        recipe,
    )


def stored_page_probes(files: list[Path], owner: str) -> PageProbes | None:
    """From the first file that holds this owner's."""
    stored = map(load_page_probes, filter(Path.exists, files))
    return next((probes for probes, fitted_on in stored if fitted_on == owner), None)


def find_page_probes(model: CausalModel, folder: Path, recipe: PageProbeRecipe) -> PageProbes:
    """Probes of other weights or of another game are never used."""
    owner = owner_of(model, recipe.game)
    key = digest(owner + recipe.model_dump_json() + code_fingerprint(Path(__file__)))
    cached = cache_entry(f"readers/{key}.safetensors")
    if probes := stored_page_probes([folder / PAGE_PROBES_FILE, cached], owner):
        return probes
    logger.warning("Fitting probes and a lens for %s. This is done once, and kept.", folder)
    probes = new_page_probes(model, recipe)
    save_page_probes(probes, owner, cached)
    return probes
