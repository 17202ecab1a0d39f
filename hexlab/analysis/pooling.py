"""Several runs as one: the union of their games. Pairings of the same players are merged."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from hexlab.analysis.results import Results
from hexlab.errors import HexlabError
from hexlab.store.games import GameStore
from hexlab.store.provenance import machine_name
from hexlab.study.game import Crash, Game, Origin, key_of
from hexlab.study.merging import Source, merged_study
from hexlab.study.pairing import Pairing
from hexlab.study.study import Caveat
from hexlab.support.digests import digest


class PooledGames(GameStore):
    """The games stay in the runs' own stores, and are read from there."""

    def __init__(self, runs: Sequence[Results], anchor: object = None) -> None:
        self._runs, names = runs, run_names(runs)
        self._sources = _sources(runs)
        #: For each game that counts, by its run, row and id: its origin and its pair's new number.
        self._kept: dict[tuple[int, int, str], tuple[Origin, int]] = {}
        pairs = self._choose_games(names)
        if not pairs:
            raise HexlabError("these runs have no finished games yet")
        played = [source for source in self._sources.values() if pairs[source.group]]
        study = merged_study([run.study for run in runs], names, played, pairs)
        caveats = list(study.caveats)
        if repeats := sum(score.games for run in runs for score in run.scores) - len(self._kept):
            caveats.append(Caveat(code="repeats", values={"count": f"{repeats:,}"}))
        if labels := _taken_for_the_same(runs):
            caveats.append(Caveat(code="taken_for_the_same", values={"players": ", ".join(labels)}))
        super().__init__(study.changed(caveats=caveats).with_anchor(anchor))
        self.crashes = list(self._crashes())
        sources = {run.store.provenance.get("source") for run in runs}
        self.provenance["source"] = sources.pop() if len(sources) == 1 else None

    def games(self) -> Iterator[Game]:
        for number, run in enumerate(self._runs):
            for game in run.counted_games():
                if kept := self._kept.get((number, game.row, game.id)):
                    pairing, game_id = self._new_place(number, game.row, game.id)
                    yield replace(game, id=game_id, pair=kept[1], origin=kept[0]).shown_in(pairing)

    def _choose_games(self, names: list[str]) -> Counter[str]:
        """Keep each game once, and number the pairs. Returns each group's number of pairs."""
        facts, ids, pairs = set(), set(), Counter[str]()
        for number, run in enumerate(self._runs):
            chosen = defaultdict(list)
            for game in run.counted_games():
                source = self._sources[number, game.row]
                if (fact := hash((source.group, evidence(game, source.pairing)))) not in facts:
                    run_name = (game.origin and game.origin.run) or names[number]
                    shown = (
                        game.shown_id if game.shown_id not in ids else f"{game.shown_id}@{run_name}"
                    )
                    identity = game.origin.identity if game.origin else game.id
                    chosen[game.row, game.pair].append((game.id, Origin(run_name, shown, identity)))
                    facts.add(fact)
                    ids.add(shown)
            for (row, _), games in sorted(chosen.items()):
                group = self._sources[number, row].group
                self._kept |= {(number, row, id_): (origin, pairs[group]) for id_, origin in games}
                pairs[group] += 1
        return pairs

    def _new_place(self, number: int, row: int, game_id: str) -> tuple[Pairing, str]:
        source = self._sources[number, row]
        pairing = self.study.pairings[self.study.rows_by_key[source.group][0]]
        first_is_black = source.pairing.a_colour_in(game_id) == "black"
        a_is_black = first_is_black == (source.pairing.a.id == pairing.a.id)
        pair = self._kept[number, row, game_id][1]
        return pairing, pairing.game_id(pair, "black" if a_is_black else "white")

    def _crashes(self) -> Iterator[Crash]:
        for number, run in enumerate(self._runs):
            for crash in run.store.crashes:
                for row in run.study.rows_by_key.get(key_of(crash.game), ()):
                    if (number, row, crash.game) in self._kept:
                        pairing, game_id = self._new_place(number, row, crash.game)
                        is_a = crash.colour == pairing.a_colour_in(game_id)
                        side: Literal["a", "b"] = "a" if is_a else "b"
                        yield replace(crash, game=game_id, side=crash.side and side)


def evidence(game: Game, pairing: Pairing) -> tuple[object, ...]:
    """The same for two copies of a game, and for a game that was bound to come out the same.

    A game that depends on speed is new evidence each time that it is played. Its measured times
    tell it from a copy.
    """
    identity = game.origin.identity if game.origin else game.id
    times = (notes["seconds"] for notes in game.decisions if notes and pairing.depends_on_speed)
    return identity, game.moves, *times


@lru_cache(maxsize=1)  # the verdict and the tables both ask
def pooled_over_seeds(run: Results) -> Results | None:
    """None unless the run sweeps `seed`, and its games can be pooled."""
    if "seed" not in run.study.swept or len(run.scores) < 2:
        return None
    try:
        return Results(PooledGames([run]))
    except HexlabError:
        return None


def run_names(runs: Sequence[Results]) -> list[str]:
    """Their folders' names; with the parent's or a number where those are alike."""
    names = [run.name for run in runs]
    longer = ["/".join(run.path.parts[-2:]) if run.path else run.name for run in runs]
    names = longer if len(set(longer)) > len(set(names)) else names
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} ({n})" for n, name in enumerate(names, start=1)]


def player_ids(runs: Sequence[Results]) -> list[dict[str, str]]:
    """For each run, the ids that tell its players from those of the others.

    In format 3, players that read different files have the same id.
    """
    files: dict[str, dict[str, str]] = {}
    all_ids = []
    for run in runs:
        ids = {}
        for stored_id, player in run.study.players.items():
            new_id, own = stored_id, player.files
            while any(own.get(name, was) != was for name, was in files.get(new_id, {}).items()):
                new_id = digest([new_id, "other inputs"])
            ids[stored_id], files[new_id] = new_id, files.get(new_id, {}) | own
        all_ids.append(ids)
    return all_ids


def _taken_for_the_same(runs: Sequence[Results]) -> list[str]:
    """The labels of the players that are in several runs, and that hexlab does not know."""
    found = defaultdict(list)
    for run, ids in zip(runs, player_ids(runs), strict=True):
        for player in run.study.players.values():
            found[ids[player.id]].append((player, run.store.provenance.get("source")))
    labels = []
    for (player, source), *others in found.values():
        is_one_source = source is not None and all(other == source for _, other in others)
        is_one_code = all(player.has_code_of(other) for other, _ in others)
        if others and not (player.is_known and is_one_source and is_one_code):
            labels.append(player.label)
    return list(dict.fromkeys(labels))


def _sources(runs: Sequence[Results]) -> dict[tuple[int, int], Source]:
    """Each pairing of each run, by the run's number and the pairing's row."""
    pairings = {}
    for number, (run, ids) in enumerate(zip(runs, player_ids(runs), strict=True)):
        machine = machine_name(run.store.provenance.get("machine"))
        for row, each in enumerate(run.study.pairings):
            a, b = (player.changed(id=ids[player.id]) for player in each.players)
            stopped = run.scores[row].decided_by_sprt
            pairings[number, row] = each.changed(
                a=a, b=b, machine=each.machine or machine, has_early_stop=stopped
            )
    # Games that depend on speed are not the same experiment on another machine.
    by_machine = len({each.machine for each in pairings.values() if each.depends_on_speed}) > 1
    sources = {}
    for (number, row), each in pairings.items():
        condition = {key: value for key, value in each.condition.items() if key != "seed"}
        condition |= {"machine": each.machine} if by_machine else {}
        sources[number, row] = Source(number, each.changed(condition=condition))
    apart = {place: replace(source, by_openings=True) for place, source in sources.items()}
    # A run compares openings if telling them apart splits one of its own groups.
    counts = {
        len({(each.run, each.group) for each in found.values()}) for found in (sources, apart)
    }
    return apart if len(counts) > 1 else sources
