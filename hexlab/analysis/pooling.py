"""Several runs as one. Equal pairings are merged, and a game that is in two runs counts once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from hexlab.analysis.results import Journal, Results, identity_of, moved, moved_crash
from hexlab.arena.crashes import Crash
from hexlab.arena.journal import Game, Origin
from hexlab.arena.labels import check_anchor, distinct_labels
from hexlab.arena.study import LATER_SETTINGS, Condition, Pairing, PlayerSpec, Study, digest
from hexlab.errors import HexlabError

_EARLY_STOP = (
    "Some of these games come from a match that a sequential test stopped early, which biases "
    "the win rate towards the result that stopped it."
)


class _Part(NamedTuple):
    """A pairing of one of the runs. `players` are the fingerprints of its a and b."""

    run: int
    pairing: Pairing
    players: tuple[str, str]


@dataclass
class _Group:
    """The parts that become one pairing, whose a and b are those of the first."""

    parts: list[_Part] = field(default_factory=list)
    pairs: int = 0

    @property
    def condition(self) -> Condition:
        conditions = (_without_seed(part.pairing.condition) for part in self.parts)
        return next(filter(None, conditions), {})


def pooled(
    runs: Sequence[Results], anchor: str | None = None
) -> tuple[Study, Journal, list[Crash]]:
    names = run_names(runs)
    groups = _groups(runs)
    places, origins = _places(runs, names, groups)
    groups = {key: group for key, group in groups.items() if group.pairs}
    if not groups:
        raise HexlabError("these runs have no finished games yet")
    study = _study(runs, names, groups, anchor)
    if repeats := sum(score.games for run in runs for score in run.scores) - len(origins):
        note = f"{repeats:,} games were there twice and count once. Another seed gives new games."
        study = study.changed(caveats=(*study.caveats, note))
    targets = {
        (part.run, part.pairing.key): (study.by_key[key], part.players != group.parts[0].players)
        for key, group in groups.items()
        for part in group.parts
    }

    def games() -> Iterator[Game]:
        for number, run in enumerate(runs):
            for game in run.counted_games():
                if origin := origins.get((number, game.id)):
                    (to, turned), pair = (
                        targets[number, game.pairing],
                        places[number, game.pairing, game.pair],
                    )
                    yield moved(game, to, pair, origin, turned=turned)

    crashes = [
        moved_crash(crash, to, places[number, crash.pairing, crash.pair], turned=turned)
        for number, run in enumerate(runs)
        for crash in run.crashes
        if (number, crash.game) in origins
        for to, turned in [targets[number, crash.pairing]]
    ]
    return study, games, crashes


@lru_cache(maxsize=1)  # the verdict and the tables both ask
def pooled_over_seeds(run: Results) -> Results | None:
    """None unless the run sweeps `seed`, and its games can be pooled."""
    if "seed" not in run.study.swept or len(run.scores) < 2:
        return None
    try:
        study, journal, crashes = pooled([run])
    except HexlabError:
        return None
    return Results(study, journal, None, crashes)


def run_names(runs: Sequence[Results]) -> list[str]:
    """Their folders' names; with the parent's or a number where those are alike."""
    names = [run.name for run in runs]
    longer = ["/".join(run.path.parts[-2:]) if run.path else run.name for run in runs]
    names = longer if len(set(longer)) > len(set(names)) else names
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} ({n})" for n, name in enumerate(names, start=1)]


def _groups(runs: Sequence[Results]) -> dict[str, _Group]:
    specs = [spec for run in runs for each in run.study.pairings for spec in (each.a, each.b)]
    # A player of format 1 is the later one with the same fingerprint of that format, if only one.
    later: dict[str, set[str]] = {}
    for spec in specs:
        if spec.sources is not None and (spec.player == "htp" or not spec.is_builtin):
            later.setdefault(spec.changed(sources=None).fingerprint, set()).add(spec.fingerprint)
    aliases = {old: new.pop() for old, new in later.items() if len(new) == 1}
    groups: dict[str, _Group] = {}
    for number, run in enumerate(runs):
        for each in run.study.pairings:
            a, b = (aliases.get(spec.fingerprint, spec.fingerprint) for spec in (each.a, each.b))
            rules = (
                each.size,
                each.swap,
                each.openings == "none",
                *map(str, filter(None, [each.clock])),
            )
            key = digest([sorted([a, b]), *rules])
            groups.setdefault(key, _Group()).parts.append(_Part(number, each, (a, b)))
    for group in groups.values():  # a swept key says which player is a
        group.parts.sort(key=lambda part: not _without_seed(part.pairing.condition))
    return groups


def _places(
    runs: Sequence[Results], names: list[str], groups: dict[str, _Group]
) -> tuple[dict[tuple[int, str, int], int], dict[tuple[int, str], Origin]]:
    """Each pair's number in its group, and the origin of each game that counts."""
    parts = {
        (part.run, part.pairing.key): (group, part.players, runs[part.run].study.salt(part.pairing))
        for group in groups.values()
        for part in group.parts
    }
    places, origins, identities, ids = {}, {}, set(), set()
    for number, (run, name) in enumerate(zip(runs, names, strict=True)):
        pairs = set()
        for game in run.counted_games():
            identity = identity_of(game, *parts[number, game.pairing][1:])
            if identity not in identities:
                source = (game.origin and game.origin.run) or name
                # Format 1 gave the same ids to the games of different seeds.
                shown = f"{game.shown_id}@{source}" if game.shown_id in ids else game.shown_id
                origins[number, game.id] = Origin(source, shown, identity)
                identities.add(identity)
                ids.add(shown)
                pairs.add((game.pairing, game.pair))
        for key, pair in sorted(pairs):
            group = parts[number, key][0]
            places[number, key, pair], group.pairs = group.pairs, group.pairs + 1
    return places, origins


def _study(
    runs: Sequence[Results], names: list[str], groups: dict[str, _Group], anchor: str | None
) -> Study:
    conditions = [group.condition for group in groups.values()]
    has_tournament = any(run.study.kind == "tournament" for run in runs)
    swept = tuple(conditions[0])
    is_grid = bool(swept) and all(each.keys() == set(swept) for each in conditions)
    is_sweep = is_grid and len({digest(each) for each in conditions}) == len(groups)
    is_grid = is_grid and _agree_on_the_rest(runs, swept)
    is_sweep = is_sweep and is_grid
    kind: Literal["match", "sweep", "tournament"] = "tournament"
    if not has_tournament and (is_sweep or len(groups) == 1):
        kind = "sweep" if is_sweep else "match"
    if not (kind == "sweep" or (is_grid and all(run.study.kind == "tournament" for run in runs))):
        swept, conditions = (), [{} for _ in groups]
    _check_rules(names, [group.parts[0] for group in groups.values()], conditions)
    players = _labelled_players(names, list(groups.values()), conditions, kind)
    pairings = tuple(
        _merged(group, condition=condition, a=a, b=b, stored_key=key)
        for (key, group), condition, (a, b) in zip(groups.items(), conditions, players, strict=True)
    )
    labels = {spec.label for pair in players for spec in pair}
    anchors = (run.study.anchor for run in runs if run.study.anchor in labels)
    stopped = any(score.decided_by_sprt for run in runs for score in run.scores)
    caveats = [each for run in runs for each in run.study.caveats] + [_EARLY_STOP] * stopped
    study = Study(
        name="pooled",
        description=f"Pooled from {', '.join(names[:20])}{' and more' * (len(names) > 20)}.",
        kind=kind,
        swept=swept,
        defaults={
            key: each for run in runs for key, each in run.study.defaults.items() if key in swept
        },
        anchor=next(anchors, None) if anchor is None else anchor,
        pairings=pairings,
        pooled_from=tuple(names),
        caveats=tuple(dict.fromkeys(caveats)),
    )
    check_anchor(study)
    return study


def _agree_on_the_rest(runs: Sequence[Results], swept: tuple[str, ...]) -> bool:
    """Whether what each sweep holds fixed is the same in all, as one curve needs."""
    varied = {part for key in swept for part in key.split("+")}
    agreed: dict[str, object] = {}
    for run in runs:
        if not _without_seed(run.study.pairings[0].condition):
            continue  # its pairing is merged with one of a sweep
        first, *others = (_facts(each, run.study.kind) for each in run.study.pairings)
        for key, value in first.items():
            is_fixed = all(each.get(key) == value for each in others)
            is_swept = key in varied or key.partition(".")[0] in varied
            if is_fixed and not is_swept and agreed.setdefault(key, value) != value:
                return False
    return True


def _facts(pairing: Pairing, kind: str) -> dict[str, object]:
    facts: dict[str, object] = {"size": pairing.size, "swap": pairing.swap}
    facts["clock"] = pairing.clock and str(pairing.clock)
    facts["openings"] = pairing.openings == "none"
    for side, spec in {"a": pairing.a, "b": pairing.b}.items() if kind != "tournament" else ():
        settings = (LATER_SETTINGS if spec.is_builtin else {}) | spec.settings
        facts |= {side: spec.player} | {f"{side}.{key}": each for key, each in settings.items()}
        if spec.sources:
            facts[f"{side}.sources"] = spec.sources
    return facts


def _check_rules(names: list[str], parts: list[_Part], conditions: list[Condition]) -> None:
    """Only a swept key may separate games of different rules."""
    first_under: dict[str, _Part] = {}
    for part, condition in zip(parts, conditions, strict=True):
        first = first_under.setdefault(digest(condition), part)
        for one, other in zip(_rules(first.pairing), _rules(part.pairing), strict=True):
            if one != other:
                raise HexlabError(
                    f"these runs cannot be pooled: {names[first.run]} has {one}, and "
                    f"{names[part.run]} has {other}.\n`hexlab compare` shows runs side by side."
                )


def _rules(pairing: Pairing) -> tuple[str, ...]:
    swap = "the swap rule" if pairing.swap else "no swap rule"
    clock = f"a clock of {pairing.clock}" if pairing.clock else "no clock"
    openings = "no openings" if pairing.openings == "none" else "openings"
    return f"size {pairing.size}", swap, clock, openings


def _labelled_players(
    names: list[str], groups: list[_Group], conditions: list[Condition], kind: str
) -> list[tuple[PlayerSpec, PlayerSpec]]:
    """In a tournament, one label for each player. Otherwise the pairings keep theirs."""
    firsts = [group.parts[0] for group in groups]
    if kind != "tournament":
        return [(part.pairing.a, part.pairing.b) for part in firsts]
    found: dict[str, dict[str, tuple[PlayerSpec, str]]] = {}
    seats = []
    for part, condition in zip(firsts, conditions, strict=True):
        a, b = part.players
        b += " again" * (a == b)  # a player against itself
        players = found.setdefault(digest(condition), {})
        players.setdefault(a, (part.pairing.a, names[part.run]))
        players.setdefault(b, (part.pairing.b, names[part.run]))
        seats.append((players, a, b))
    for players in found.values():
        definitions = [spec.settings | {"label": spec.label} for spec, _ in players.values()]
        looks = [digest([spec.label, spec.settings, name]) for spec, name in players.values()]
        marks = [
            name if looks.count(look) == 1 else number
            for number, (look, (_, name)) in enumerate(zip(looks, players.values(), strict=True), 1)
        ]
        for key, label in zip(players, distinct_labels(definitions, marks), strict=True):
            players[key] = players[key][0].changed(label=label), ""
    return [(players[a][0], players[b][0]) for players, a, b in seats]


def _merged(group: _Group, **fields: object) -> Pairing:
    pairings = [part.pairing for part in group.parts]
    is_one_book = len({(each.openings, each.openings_version) for each in pairings}) == 1
    return pairings[0].changed(
        games=2 * group.pairs,
        openings=pairings[0].openings if is_one_book else "mixed",
        openings_count=None,
        keep="search" if any(each.keep == "search" for each in pairings) else "moves",
        on_crash="lose" if all(each.on_crash == "lose" for each in pairings) else "replay",
        sprt=None,
        seed=0,
        **fields,
    )


def _without_seed(condition: Condition) -> Condition:
    return {key: value for key, value in condition.items() if key != "seed"}
