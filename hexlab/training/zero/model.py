"""The network, in PyTorch: a residual tower without normalisation, for any size of board."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from hexlab.kernels.planes import PLANES, planes_of

_VALUE_UNITS = 64


class Model(nn.Module):
    """`layers` are the first layer, and then two for each block."""

    def __init__(self, channels: int, blocks: int, planes: int = PLANES) -> None:
        super().__init__()
        self.channels, self.blocks, self.planes = channels, blocks, planes
        inputs = [planes, *[channels] * (2 * blocks)]
        layers = [nn.Conv2d(count, channels, 3, padding=1) for count in inputs]
        for index, layer in enumerate(layers):
            nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
            if index and index % 2 == 0:
                nn.init.zeros_(layer.weight)  # a new block passes its input on unchanged
        self.layers: list[Any] = layers
        self.convolutions = nn.ModuleList(layers)  # this tells PyTorch of them
        self.policy = nn.Conv2d(channels, 1, 1)
        self.hidden = nn.Linear(2 * channels, _VALUE_UNITS)
        self.value = nn.Linear(_VALUE_UNITS, 1)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of the policy, (n, size, size), and of the value, (n,)."""
        return self.heads(self.tower(planes))

    def tower(self, planes: Tensor) -> Tensor:
        *_, features = self.activations(planes)
        return features

    def heads(self, features: Tensor) -> tuple[Tensor, Tensor]:
        pooled = torch.cat([features.mean((2, 3)), features.amax((2, 3))], dim=1)
        return self.policy(features)[:, 0], self.value(self.hidden(pooled).relu())[:, 0]

    def activations(self, planes: Tensor) -> Iterator[Tensor]:
        """The first layer's output; then for each block its two layers' and its own."""
        first, *rest = self.layers
        features = first(planes).relu_()
        yield features
        for inner, outer in zip(rest[::2], rest[1::2], strict=True):
            hidden = inner(features).relu_()
            change = outer(hidden)
            features = (features + change).relu_()
            yield from (hidden, change, features)

    @torch.no_grad()
    def take_over(self, other: "Model") -> None:
        """Compute what a network that is no larger does. At first the new filters change nothing.

        A plane that only the other sees is taken to have its mean on an empty board.
        """
        kept, shared = other.channels, min(self.planes, other.planes)
        for own, theirs in zip(self.layers, other.layers, strict=False):
            inputs = shared if own is self.layers[0] else kept
            own.weight[:kept] = 0
            own.weight[:kept, :inputs], own.bias[:kept] = theirs.weight[:, :inputs], theirs.bias
        means = torch.from_numpy(planes_of(np.zeros((1, 11, 11), np.int8))).mean((0, 2, 3))
        unseen = other.layers[0].weight[:, shared:].sum((2, 3))
        self.layers[0].bias[:kept] += unseen @ means[shared : other.planes]
        for layer in self.layers[len(other.layers) + 1 :: 2]:
            layer.bias.zero_()
        for name in "policy", "hidden", "value":
            own, theirs = getattr(self, name), getattr(other, name)
            own.weight.zero_()
            own.bias.copy_(theirs.bias)
        self.policy.weight[:, :kept] = other.policy.weight
        pools = self.hidden.weight.view(_VALUE_UNITS, 2, -1)
        pools[:, :, :kept] = other.hidden.weight.view(_VALUE_UNITS, 2, -1)
        self.value.weight.copy_(other.value.weight)
