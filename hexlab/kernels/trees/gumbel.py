"""Games of self-play, side by side, so that a network can evaluate a position of each at once.

Each move is a search that improves the policy even with very few evaluations, as in Danihelka et
al. (2022): draw some moves from the policy by adding Gumbel noise to its logits, and share the
evaluations among them by sequential halving.
"""

import math

import numpy as np
from numpy.typing import NDArray

from hexlab.kernels.circuit.conductance import CIRCUIT
from hexlab.kernels.compilation import compile_kernels, entry_point, inlined, kernel
from hexlab.kernels.distances import PATHS
from hexlab.kernels.layout import BLACK, CELLS, EMPTY, WHITE, Struct, struct_layout
from hexlab.kernels.planes import new_workspaces
from hexlab.kernels.rng import below, random_bits
from hexlab.kernels.trees.descents import (
    ANY_MOVE,
    KEYS,
    LOST,
    NODE,
    OPEN,
    SEARCH,
    USED,
    WIDTH,
    WON,
    descend,
    expand,
)

_MOST_DRAWN = 16
_LOGITS_PER_WIN = 20.0  # in an even position, a chance that is 0.1 higher adds 2 to a logit
DECIDED = 0.97  # most games stop once both sides give the same player this chance
PLAYED_TO_THE_END = 0.15  # the share of games that go on, and so teach how to finish
_OPENINGS_DRAWN = 4  # at most; the network takes the most even, but uneven ones are needed too
OPENING_STONES = 4  # at most, which is too few to end a game
_MOVES_KEPT = 5  # a tree has room for the nodes of about this many searches

_OVER, _NEW, _OPENING, _ROOT, _SEARCHING = range(5)  # the stages of a game

#: For each move of a game, from the mover's side: the stones, the improved policy and its value.
Targets = tuple[NDArray[np.int8], NDArray[np.float32], NDArray[np.float32]]

_GAME = struct_layout(
    noise=(np.float64, WIDTH),  # these three: [move of the root]
    logit=(np.float64, WIDTH),
    value=(np.float64, WIDTH),
    candidate=(np.int64, WIDTH),  # the moves that the halving has kept
    opening=(np.int8, CELLS),  # the most even so far
    opening_lead=np.float64,
    openings_left=np.int64,
    last_value=np.float64,
    seed=np.uint64,
    stage=np.int64,
    playouts=np.int64,
    candidates=np.int64,
    rounds=np.int64,
    descents_left=np.int64,  # in this round
    plies=np.int64,
    may_stop=np.bool_,
    is_waiting=np.bool_,
)


def nodes_a_game(playouts: int) -> int:
    return _MOVES_KEPT * (playouts + 2 * _MOST_DRAWN)


class GumbelGames:
    """One game for each position that `planes` has room for. `start` them, and then `advance`."""

    def __init__(self, planes: NDArray[np.float32], playouts: int) -> None:
        compile_kernels(__name__)
        count, _, size, _ = planes.shape
        self._games, self._searches = np.zeros(count, _GAME), np.zeros(count, SEARCH)
        self._games["playouts"] = playouts
        settings = {"exploration": 0.8, "caution": 0.15, "sharpness": 1, "matters": 1}
        settings |= {"area": size**2, "most_nodes": nodes_a_game(playouts)}
        for name, value in settings.items():
            self._searches[name] = value
        self._nodes = np.zeros((count, nodes_a_game(playouts)), NODE)
        tables = np.zeros((count, 2 ** (2 * nodes_a_game(playouts)).bit_length() + 1), np.int32)
        tables[:, USED] = 1
        self._stones = np.zeros((count, size**2, size, size), np.int8)  # [game, ply]
        self._policies = np.zeros(self._stones.shape, np.float32)
        self._values = np.zeros((count, size**2), np.float32)
        shared = self._nodes, tables, planes, self._stones, self._policies, self._values
        self._arguments: list[Struct] = [self._games, self._searches, *new_workspaces(size)]
        self._arguments += [each.reshape(-1) for each in shared]

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """For each game. The others wait for the network's answer to their planes."""
        return np.asarray(self._games["stage"] == _OVER)

    def start(self, game: int, rng: np.random.Generator) -> None:
        self._games["seed"][game], self._games["stage"][game] = rng.integers(2**63), _NEW

    def advance(self, logits: NDArray[np.float32], values: NDArray[np.float32]) -> bool:
        """Take the answers, and play each game on until it needs another or is over.

        Returns False if an answer holds no proper numbers.
        """
        return _advance_all(*[*self._arguments, logits.reshape(-1), values])

    def targets(self, game: int) -> Targets:
        plies = game, slice(self._games["plies"][game])
        return self._stones[plies], self._policies[plies], self._values[plies]


_FLOATS = [np.float32]


@entry_point(
    [_GAME], [SEARCH], CIRCUIT, PATHS, [NODE], [np.int32], _FLOATS, [np.int8], *[_FLOATS] * 4
)
def _advance_all(
    games: Struct,
    searches: Struct,
    circuit: Struct,
    paths: Struct,
    all_nodes: Struct,
    tables: Struct,
    all_planes: Struct,
    stones: Struct,
    policies: Struct,
    values: Struct,
    logits: Struct,
    chances: Struct,
) -> bool:
    count = len(games)
    for index in range(count):
        game, search = games[index], searches[index]
        nodes, table = (
            all_nodes[_part(all_nodes, index, count)],
            tables[_part(tables, index, count)],
        )
        own_logits, chance = logits[_part(logits, index, count)], float(chances[index])
        if game.is_waiting and not expand(search, nodes, table, own_logits, chance):
            return False
        game.is_waiting = False
        while game.stage != _OVER and not game.is_waiting:
            if game.stage == _NEW:
                _begin(game, search, table, circuit.size)
            elif game.stage == _SEARCHING and not _is_halving(game, nodes[search.root]):
                board = index * search.area + game.plies
                cells = _part(stones, board, len(values))
                values[board] = _write_targets(
                    game, search, nodes, stones[cells], policies[cells], circuit.size
                )
                _move(game, search, nodes, table, values[board])
            else:
                planes = all_planes[_part(all_planes, index, count)]
                game.is_waiting = _step(game, search, nodes, table, circuit, paths, planes)
    return True


@inlined
def _part(array: Struct, index: int, count: int) -> slice:
    length = len(array) // count
    return slice(index * length, (index + 1) * length)


@kernel
def _step(
    game: Struct,
    search: Struct,
    nodes: Struct,
    table: Struct,
    circuit: Struct,
    paths: Struct,
    planes: Struct,
) -> bool:
    """Returns whether it has found a position for the network."""
    if game.stage == _SEARCHING and not game.descents_left:
        _improve(game, nodes, nodes[search.root])
        _keep_best(game, game.candidates // 2)
        return False
    first, tries = ANY_MOVE, 0
    if game.stage == _SEARCHING:
        game.descents_left -= 1
        first, tries = game.candidate[game.descents_left % game.candidates], 1
    if descend(search, nodes, table, circuit, paths, planes, first, tries):
        return True
    if game.stage == _OPENING:
        _judge_opening(game, search, nodes[search.root], circuit.size)
    elif game.stage == _ROOT:
        _draw_candidates(game, nodes[search.root])
    return False


@inlined
def _uniform(game: Struct) -> float:
    return ((random_bits(game) & 2**52 - 1) + 0.5) / 2**52


@kernel
def _begin(game: Struct, search: Struct, table: Struct, size: int) -> None:
    game.stage, game.plies, game.last_value = _OPENING, 0, 0.5
    game.may_stop = _uniform(game) > PLAYED_TO_THE_END
    game.opening_lead, game.openings_left = 1.0, 1 + below(random_bits(game), _OPENINGS_DRAWN)
    search.turn_bit = 1 << 20 + below(random_bits(game), 42)
    _empty(table)
    _draw_opening(game, search, size)


@inlined
def _empty(table: Struct) -> None:
    for place in range(len(table)):
        table[place] = 0
    table[USED] = 1


@kernel
def _draw_opening(game: Struct, search: Struct, size: int) -> None:
    for cell in range(search.area):
        search.root_stones[cell] = EMPTY
    stones, placed = below(random_bits(game), min(OPENING_STONES + 1, size)), 0
    while placed < stones:
        cell = below(random_bits(game), search.area)
        if search.root_stones[cell] == EMPTY:
            search.root_stones[cell] = BLACK + placed % 2
            placed += 1
    _set_root_key(search)


@kernel
def _set_root_key(search: Struct) -> None:
    """The key and the mover that go with the root's stones."""
    search.root_key, search.root_mover = 0, BLACK
    for cell in range(search.area):
        if search.root_stones[cell] != EMPTY:
            search.root_key ^= KEYS[search.root_stones[cell], cell] ^ KEYS[EMPTY, 0]
            search.root_mover = BLACK + WHITE - search.root_mover


@kernel
def _judge_opening(game: Struct, search: Struct, root: Struct, size: int) -> None:
    if abs(root.mean - 0.5) < game.opening_lead:
        game.opening_lead = abs(root.mean - 0.5)
        for cell in range(search.area):
            game.opening[cell] = search.root_stones[cell]
    game.openings_left -= 1
    if game.openings_left:
        _draw_opening(game, search, size)
        return
    for cell in range(search.area):
        search.root_stones[cell] = game.opening[cell]
    _set_root_key(search)
    game.stage = _ROOT


@kernel
def _draw_candidates(game: Struct, root: Struct) -> None:
    for move in range(root.count):
        game.candidate[move], game.logit[move] = move, math.log(root.prior[move])
        game.noise[move] = -math.log(-math.log(_uniform(game)))
    drawn = min(max(game.playouts // 4, 2), _MOST_DRAWN, root.count)
    game.stage, game.candidates, game.rounds = _SEARCHING, root.count, max(int(math.log2(drawn)), 1)
    _keep_best(game, drawn)


@kernel
def _keep_best(game: Struct, count: int) -> None:
    """Begin the next round with this many of the candidates, the best first."""
    for place in range(count):
        for later in range(place + 1, game.candidates):
            own, other = game.candidate[place], game.candidate[later]
            if game.logit[other] + game.noise[other] > game.logit[own] + game.noise[own]:
                game.candidate[place], game.candidate[later] = other, own
    game.candidates = count
    game.descents_left = count * max(game.playouts // (game.rounds * count), 1)


@inlined
def _is_halving(game: Struct, root: Struct) -> bool:
    return game.candidates > 1 and root.proof == OPEN  # type: ignore[no-any-return]


@kernel
def _improve(game: Struct, nodes: Struct, root: Struct) -> None:
    """Give each move its value, and add that to its logit.

    An untried move gets the tried moves' mean, weighted by their priors.
    """
    tried, wins = 0.0, 0.0
    for move in range(root.count):
        if root.child[move]:
            game.value[move] = 1 - nodes[root.child[move]].mean
            tried, wins = tried + root.prior[move], wins + root.prior[move] * game.value[move]
    mean = wins / tried if tried else 0.0
    guess = (root.evaluation + (root.total - 1) * mean) / root.total
    # Near the end of a game all chances are close to 0 or 1, so a small difference means more.
    scale = _LOGITS_PER_WIN / max(2 * math.sqrt(max(guess * (1 - guess), 0.0)), 0.3)
    for move in range(root.count):
        game.value[move] = game.value[move] if root.child[move] else guess
        proof = -nodes[root.child[move]].proof
        game.logit[move] = math.log(root.prior[move]) + scale * game.value[move] + 100.0 * proof


@kernel
def _write_targets(
    game: Struct, search: Struct, nodes: Struct, stones: Struct, policy: Struct, size: int
) -> float:
    """Write the position and its improved policy. Returns the mover's chance under that."""
    root, mover = nodes[search.root], search.root_mover
    _improve(game, nodes, root)
    for cell in range(search.area):
        stone, seen = search.root_stones[cell], _seen(cell, mover, size)
        stones[seen], policy[seen] = EMPTY if stone == EMPTY else BLACK + (stone != mover), 0
    highest, total, value = game.logit[_likeliest(game, root)], 0.0, 0.0
    for move in range(root.count):
        total += math.exp(game.logit[move] - highest)
    for move in range(root.count):
        share = math.exp(game.logit[move] - highest) / total
        policy[_seen(root.cell[move], mover, size)] = share
        value += share * game.value[move]
    return value if root.proof == OPEN else 1.0 * (root.proof == WON)


@inlined
def _seen(cell: int, mover: int, size: int) -> int:
    return cell if mover == BLACK else cell % size * size + cell // size


@inlined
def _likeliest(game: Struct, root: Struct) -> int:
    best = 0
    for move in range(root.count):
        best = move if game.logit[move] > game.logit[best] else best
    return best


@kernel
def _move(game: Struct, search: Struct, nodes: Struct, table: Struct, value: float) -> None:
    root, move = nodes[search.root], game.candidate[0]
    if root.proof != OPEN or nodes[root.child[move]].proof == WON:
        move = _likeliest(game, root)
    is_last = root.proof == WON and nodes[root.child[move]].proof != LOST  # it wins at once
    is_decided = value > DECIDED and game.last_value < 1 - DECIDED
    game.stage = _OVER if is_last or (game.may_stop and is_decided) else _ROOT
    game.plies, game.last_value = game.plies + 1, value
    search.root_stones[root.cell[move]] = search.root_mover
    _set_root_key(search)
    if table[USED] > len(nodes) - len(nodes) // _MOVES_KEPT:
        _empty(table)
