"""The network, in PyTorch: a residual tower without normalisation, for any size of board."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from hexlab.kernels.planes import PLANES

_VALUE_UNITS = 64


class Model(nn.Module):
    """`convolutions` are the first layer, and then two for each block."""

    def __init__(self, channels: int, blocks: int) -> None:
        super().__init__()
        inputs = [PLANES, *[channels] * (2 * blocks)]
        layers = [nn.Conv2d(count, channels, 3, padding=1) for count in inputs]
        for index, layer in enumerate(layers):
            nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
            if index and index % 2 == 0:
                nn.init.zeros_(layer.weight)  # a new block passes its input on unchanged
        self.convolutions = nn.ModuleList(layers)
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
        first, *rest = self.convolutions
        features = first(planes).relu_()
        yield features
        for inner, outer in zip(rest[::2], rest[1::2], strict=True):
            hidden = inner(features).relu_()
            change = outer(hidden)
            features = (features + change).relu_()
            yield from (hidden, change, features)
