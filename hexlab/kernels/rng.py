"""Random numbers for kernels (SplitMix64). The state is the `seed` field of the kernel's struct."""

import numpy as np

from hexlab.kernels.compilation import inlined
from hexlab.kernels.layout import Struct, signed


def new_seed(rng: np.random.Generator) -> int:
    """Draw a seed for a kernel. This takes a tenth of the time of `rng.integers`."""
    return rng.bit_generator.random_raw() >> 1


@inlined
def random_bits(state: Struct) -> int:
    state.seed = bits = state.seed + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return signed(bits ^ bits >> np.uint64(31))


@inlined
def below(bits: int, limit: int) -> int:
    """A number from 0 to limit - 1, from the low 32 of the random bits."""
    return (bits & 0xFFFFFFFF) * limit >> 32
