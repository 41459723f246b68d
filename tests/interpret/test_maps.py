import numpy as np
import torch
from scipy import sparse

from pokerbeliefs.interpret.tsne_gradient import exact_gradient


def test_the_tsne_gradient_is_that_of_the_kl_divergence():
    generator = np.random.default_rng(0)
    links = np.triu(generator.random((50, 50)) * (generator.random((50, 50)) < 0.2), 1)
    affinities = (links + links.T) / (2 * links.sum())
    points = torch.tensor(generator.normal(0, 3, (50, 2)), requires_grad=True)
    similarities = 1 / (1 + (points[:, None] - points).square().sum(dim=2))
    logs = (similarities / (similarities.sum() - 50)).log()
    (-(torch.tensor(affinities) * logs).sum()).backward()
    _, ours = exact_gradient(points.detach().numpy(), sparse.csr_matrix(affinities))
    assert np.allclose(4 * ours, points.grad, rtol=1e-3, atol=1e-7)
