"""Fitted probes: one for each layer, held as stacked tensors."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from pokerbeliefs.core.arrays import Array


class Affine(NamedTuple):
    weight: Tensor
    """(layers, inputs, outputs)."""
    bias: Tensor
    """(layers, 1, outputs)."""

    def __call__(self, inputs: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, inputs, self.weight)

    def after(self, first: "Affine") -> "Affine":
        return Affine(first.weight @ self.weight, self(first.bias))


class Probes(NamedTuple):
    """A probe for each layer: affine maps of the raw features, with a ReLU between them."""

    maps: list[Affine]

    def __call__(self, features: Tensor) -> Tensor:
        if len(self.maps) == 1:
            # A few outputs do not fill a CPU's vectors. It is several times faster if rows do.
            weight, bias = self.maps[0]
            return torch.baddbmm(bias.mT, weight.mT, features.mT).mT
        for hidden in self.maps[:-1]:
            features = hidden(features).relu_()
        return self.maps[-1](features)

    def at(self, layer: int) -> "Probes":
        return Probes([Affine(*(part[layer, None].clone() for part in map_)) for map_ in self.maps])

    def outputs(self, layers: Sequence[Array], rows: Array) -> Array:
        """(layers, rows, outputs): class scores, or the numbers predicted."""
        outputs = []
        for index, layer in enumerate(layers):
            outputs.append(self.at(index)(torch.as_tensor(layer[rows], dtype=torch.float32)[None]))
        return torch.cat(outputs).numpy()
