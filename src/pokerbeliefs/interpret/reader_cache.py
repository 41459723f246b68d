"""Finding a model's readers: in its folder, in the cache, or else by fitting them."""

import hashlib
import logging
from pathlib import Path

from transformers import GPT2LMHeadModel

from pokerbeliefs.core.files import cache_folder
from pokerbeliefs.core.fingerprint import code_fingerprint, digest
from pokerbeliefs.hands.simulation import simulate
from pokerbeliefs.interpret.readers import Readers, fit_readers, load_readers, save_readers
from pokerbeliefs.interpret.settings import ReaderRecipe
from pokerbeliefs.poker.settings import GameSettings
from pokerbeliefs.probes.betting import betting_in

logger = logging.getLogger(__name__)

READERS_FILE = "readers.safetensors"


def owner_of(model: GPT2LMHeadModel, game: GameSettings) -> str:
    weights = hashlib.sha256(game.model_dump_json().encode())
    for _, tensor in sorted(model.state_dict().items()):
        weights.update(tensor.cpu().contiguous().numpy())
    return weights.hexdigest()


def new_readers(model: GPT2LMHeadModel, recipe: ReaderRecipe) -> Readers:
    splits = {
        split: simulate(recipe.game, count, recipe.hand_seed, split)
        for split, count in recipe.hands
    }
    return fit_readers(model, betting_in(splits, model.config.n_positions), recipe)


def find_readers(model: GPT2LMHeadModel, folder: Path, recipe: ReaderRecipe) -> Readers:
    """Readers of other weights or of another game are never used."""
    owner = owner_of(model, recipe.game)
    key = digest(owner + recipe.model_dump_json() + code_fingerprint(Path(__file__)))
    cached = cache_folder() / "readers" / f"{key}.safetensors"
    for path in filter(Path.exists, (folder / READERS_FILE, cached)):
        readers, fitted_on = load_readers(path)
        if fitted_on == owner:
            return readers
    logger.warning("Fitting probes and a lens for %s. This is done once, and kept.", folder)
    readers = new_readers(model, recipe)
    save_readers(readers, owner, cached)
    return readers
