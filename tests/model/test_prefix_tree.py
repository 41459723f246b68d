"""The quick ways to run a model, against the stock model on one sequence at a time."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pokerbeliefs.config import load_settings
from pokerbeliefs.core.arrays import offsets_of
from pokerbeliefs.model.cpu_kernels import quick_kernels
from pokerbeliefs.model.network import new_learner
from pokerbeliefs.model.prefix_tree import prefix_trees
from pokerbeliefs.model.sequences import ReadPoints, Sequences
from pokerbeliefs.model.stream import read_all
from pokerbeliefs.probes.rows import decision_rows

WORDS = st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=6), min_size=1, max_size=12)


@given(WORDS, st.integers(1, 80), st.randoms())
def test_the_path_to_each_rows_node_spells_its_prefix(words, size, random):
    lengths = np.array([len(word) for word in words])
    sequences = Sequences(np.concatenate(words).astype(np.uint8), offsets_of(lengths))
    of_row = np.array(random.choices(range(len(words)), k=15))
    positions = np.array([random.randrange(length) for length in lengths[of_row].tolist()])
    trees, spelled = list(prefix_trees(ReadPoints(sequences, of_row, positions), size)), []
    for tree in trees:
        paths = [[]]
        for token, position in zip(tree.tokens, tree.positions, strict=True):
            paths.append([*paths[-1][:position], token])
        spelled += [(row, paths[1 + node]) for row, node in zip(tree.rows, tree.nodes, strict=True)]
    assert sorted(spelled) == [(r, words[of_row[r]][: positions[r] + 1]) for r in range(15)]
    if len(trees) == 1:
        prefixes = {tuple(word[: end + 1]) for word in words for end in range(len(word))}
        assert len(trees[0].tokens) == len(prefixes)


@pytest.mark.parametrize("architecture", ["gpt2", "llama", "gpt_neox"])
def test_a_tree_is_read_as_its_sequences_are(architecture, hands):
    shape = {"layers": 2, "width": 32, "heads": 2, "weight_std": 0.2, "architecture": architecture}
    model = new_learner(load_settings(model=shape).model, seed=0).folded().requires_grad_(False)
    inputs = decision_rows({"test": hands[:80]}).inputs()
    ours = read_all(model, ReadPoints.at_ends(inputs))
    for row in range(0, len(inputs), 37):
        stock = model(torch.as_tensor(inputs[row : row + 1].padded()), output_hidden_states=True)
        assert np.allclose(ours.layers[1, row], stock.hidden_states[1][0, -1], atol=1e-4)
        assert np.allclose(
            ours.log_probabilities[row], stock.logits[0, -1].log_softmax(0), atol=1e-4
        )


@pytest.mark.parametrize("masked", [False, True])
def test_attention_is_torchs_even_where_scores_are_far_apart(masked):
    torch.manual_seed(0)
    query, key, value = torch.randn(3, 40, 3, 35, 16)
    query *= torch.logspace(-1, 2, 40)[:, None, None, None]
    sees = (torch.rand(40, 1, 35, 35) < 0.7).tril() | torch.eye(35, dtype=bool)
    mask = torch.where(sees, 0, torch.finfo(torch.float32).min)
    options = {"attn_mask": mask} if masked else {"is_causal": True}
    with quick_kernels(query.device):
        ours = torch.nn.functional.scaled_dot_product_attention(query, key, value, **options)
    theirs = torch.nn.functional.scaled_dot_product_attention(query, key, value, **options)
    assert not torch.equal(ours, theirs)
    assert torch.allclose(ours, theirs, atol=2e-4)
