"""A playout in which each move is drawn in proportion to its weight."""

import math

import numpy as np

from hexlab.kernels.compilation import inlined
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, WHITE, Struct, struct_layout, unsigned
from hexlab.kernels.rng import below, random_bits

DRAWS = struct_layout(
    chances=(np.float64, (3, CELLS)),  # [colour, cell]: the weight over the colour's largest
    empty=(np.uint16, CELLS),
)
#: After this many rejections in a row the weights are very uneven, and a scan of them is quicker.
_MOST_REJECTIONS = 16


@inlined
def fill_by_weights(buffer: Struct, draws: Struct, mover: int, weights: Struct) -> bool:
    """Fill the buffer's empty cells. Returns False if a weight is negative or not finite."""
    count = 0
    for cell in range(buffer.size * buffer.size):
        draws.empty[unsigned(count)] = cell
        count += buffer.cells[unsigned(cell)] == EMPTY
    for colour in range(BLACK, WHITE + 1):
        if not _set_chances(draws, count, colour, weights[colour]):
            return False
    while count:
        place = unsigned(_draw(buffer, draws, count, mover, weights))
        count -= 1
        buffer.cells[draws.empty[place]] = mover
        draws.empty[place] = draws.empty[unsigned(count)]
        mover = BLACK + WHITE - mover
    return True


@inlined
def _set_chances(draws: Struct, count: int, colour: int, weights: Struct) -> bool:
    largest, are_proper = 0.0, True
    for place in range(count):
        weight = weights[draws.empty[unsigned(place)]]
        largest = weight if weight > largest else largest
        are_proper &= 0 <= weight < math.inf
    factor = 1 / largest if largest else 0.0
    for place in range(count):
        cell = draws.empty[unsigned(place)]
        draws.chances[unsigned(colour), cell] = weights[cell] * factor
    return are_proper


@inlined
def _draw(buffer: Struct, draws: Struct, count: int, mover: int, weights: Struct) -> int:
    """Draw a place in `draws.empty` by rejection sampling. If all weights are 0, any may come."""
    chances = draws.chances[unsigned(mover)]
    for _ in range(_MOST_REJECTIONS):
        bits = random_bits(buffer)
        place = below(bits, count)
        if (bits >> 32 & 0xFFFFFFFF) * 2.0**-32 < chances[draws.empty[unsigned(place)]]:
            return place
    _set_chances(draws, count, mover, weights[mover])  # the heaviest cells may be gone
    total = 0.0
    for each in range(count):
        total += chances[draws.empty[unsigned(each)]]
    rest = (random_bits(buffer) & 2**53 - 1) * 2.0**-53 * total
    for each in range(count):
        rest -= chances[draws.empty[unsigned(each)]]
        if rest < 0:
            return each
    return below(random_bits(buffer), count)
