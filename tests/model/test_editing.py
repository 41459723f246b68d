import numpy as np
import pytest
import torch

from pokerbeliefs.model.editing import edit_ends, patch, read_shifted
from pokerbeliefs.model.encoding import hole_positions
from pokerbeliefs.model.sequences import ReadPoints
from pokerbeliefs.model.vocabulary import FIRST_CARD


@pytest.fixture(scope="module")
def prefixes(betting):
    return betting[:400:13].inputs()


@torch.no_grad()
def one_by_one(model, sequences, layer=0, shift=0, position=-1):
    """The stock model on each sequence alone, with a shift put in by a hook on the next module."""

    def add(_module, inputs):
        inputs[0][:, position] += torch.as_tensor(shift)

    following = [*model.transformer.h, model.transformer.ln_f][layer]
    with following.register_forward_pre_hook(add):
        rows = sequences.to_arrow().to_pylist()
        return np.stack([model(torch.tensor([row])).logits[0, -1].log_softmax(0) for row in rows])


def test_a_zero_edit_changes_nothing(model, prefixes):
    edits = [(layer, lambda stream, _: stream + 0.0) for layer in range(3)]
    for edited in edit_ends(model, prefixes, edits):
        assert np.allclose(edited, one_by_one(model, prefixes), atol=1e-3)


def test_edits_side_by_side_are_those_made_one_at_a_time(model, prefixes):
    shifts = 3 * np.random.default_rng(0).standard_normal((3, 32), np.float32)
    edits = [(k, lambda stream, _, k=k: stream + torch.tensor(shifts[k])) for k in range(3)]
    plain, *edited = edit_ends(model, prefixes, edits)
    assert np.allclose(plain, one_by_one(model, prefixes), atol=1e-3)
    for layer in range(3):
        assert np.allclose(
            edited[layer], one_by_one(model, prefixes, layer, shifts[layer]), atol=1e-3
        )
        assert not np.allclose(edited[layer], plain, atol=0.1)


def test_a_shift_at_an_earlier_token_reaches_later_ones(model, prefixes):
    shift, count = 9 * np.random.default_rng(0).standard_normal(32, np.float32), len(prefixes)
    shifts, positions = np.tile(shift, (count, 1)), np.full(count, 5)
    shifted = read_shifted(model, ReadPoints.at_ends(prefixes), 1, positions, shifts)
    assert np.allclose(shifted, one_by_one(model, prefixes, 1, shift, position=5), atol=1e-3)
    assert not np.allclose(shifted, one_by_one(model, prefixes), atol=0.01)


def test_patching_the_whole_stream_gives_the_other_hands_logits(model, prefixes):
    aces = np.tile([FIRST_CARD + 50, FIRST_CARD + 51], (len(prefixes), 1))
    donors = prefixes.with_tokens(hole_positions(np.zeros(len(prefixes))), aces)
    masks = np.repeat([[True], [False]], len(prefixes.tokens), axis=1)
    own, theirs = one_by_one(model, prefixes), one_by_one(model, donors)
    assert not np.allclose(own, theirs, atol=0.1)
    for everywhere, nowhere in patch(model, prefixes, donors, masks):
        assert np.allclose(everywhere, theirs, atol=1e-3)
        assert np.allclose(nowhere, own, atol=1e-3)
