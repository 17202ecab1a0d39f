"""The study that shows pooled runs: one match, one sweep, or else one list of ratings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from hexlab.errors import HexlabError
from hexlab.study.labels import distinct_labels
from hexlab.study.pairing import Condition, Pairing
from hexlab.study.player import Entrant
from hexlab.study.study import Study
from hexlab.support.digests import digest


@dataclass(frozen=True)
class Source:
    """A pairing of the run with that number."""

    run: int
    pairing: Pairing
    #: Whether some run compares openings, whose games must then stay apart.
    by_openings: bool = False

    @cached_property
    def rules(self) -> dict[str, str]:
        each = self.pairing
        book = f"{each.openings} (version {each.openings_version}, order {each.openings_order})"
        return _rules(each) | ({"book": f"the openings {book}"} if self.by_openings else {})

    @cached_property
    def group(self) -> str:
        """The games of one group are counted together, and this is their key."""
        each = self.pairing
        return digest([sorted([each.a.id, each.b.id]), self.rules, each.condition.get("machine")])


_Row = tuple[Source, Condition]


def merged_study(
    studies: Sequence[Study], names: list[str], sources: list[Source], pairs: Mapping[str, int]
) -> Study:
    """`pairs` has each group's number of pairs of games."""
    groups: dict[str, list[Source]] = defaultdict(list)
    for source in sources:
        groups[source.group].append(source)
    # A swept key says which player is `a`, so a group takes its labels from the run that
    # sweeps the most keys.
    labelling = {k: max(each, key=lambda s: len(s.pairing.condition)) for k, each in groups.items()}
    shown = _one_for_each_side(each for each in sources if each.run == labelling[each.group].run)
    conditions, ranks_players = _shape(studies, [source.pairing.condition for source in shown])
    distinct: dict[tuple[str, str], _Row] = {}
    for source, condition in zip(shown, conditions, strict=True):
        distinct.setdefault((source.group, digest(condition)), (source, condition))
    rows = list(distinct.values())
    _check_rules(names, rows)
    players = [source.pairing.players for source, _ in rows]
    if ranks_players:
        players = _with_distinct_labels(names, rows)
    pairings = tuple(
        _merged(source, groups[source.group], pairs[source.group]).changed(
            condition=condition, a=a, b=b, is_turned=a.id != labelling[source.group].pairing.a.id
        )
        for (source, condition), (a, b) in zip(rows, players, strict=True)
    )
    labels, swept = {each.label for pair in players for each in pair}, tuple(conditions[0])
    anchored = next((each for each in studies if each.anchor in labels), None)
    return Study(
        name="pooled",
        description=f"Pooled from {', '.join(names[:20])}{' and more' if len(names) > 20 else ''}.",
        pairings=pairings,
        swept=swept,
        defaults={k: v for each in studies for k, v in each.defaults.items() if k in swept},
        ranks_players=ranks_players,
        anchor=anchored.anchor if anchored else None,
        anchor_rating=anchored.anchor_rating if anchored else 0.0,
        language=studies[0].language,
        pooled_from=tuple(names),
        caveats=tuple({str(note): note for each in studies for note in each.caveats}.values()),
    )


def _one_for_each_side(sources: Iterable[Source]) -> list[Source]:
    """A sweep can show a group's games from both sides. Keep the longest row of each side."""
    found: dict[tuple[str, str], Source] = {}
    for source in sources:
        key = source.group, source.pairing.a.id
        found[key] = max(found.get(key, source), source, key=lambda each: each.pairing.games)
    return list(found.values())


def _shape(studies: Sequence[Study], conditions: list[Condition]) -> tuple[list[Condition], bool]:
    """The conditions that the pooled pairings keep, and whether the study ranks its players."""
    ranking = [each.ranks_players for each in studies]
    swept = conditions[0].keys()
    has_same_keys = all(each.keys() == swept for each in conditions)
    is_grid = has_same_keys and _agree_on_the_rest(studies, set(swept))
    if not (is_grid and (all(ranking) or (not any(ranking) and _are_distinct(conditions)))):
        conditions = [{k: v for k, v in each.items() if k == "machine"} for each in conditions]
    return conditions, any(ranking) or not _are_distinct(conditions)


def _are_distinct(conditions: list[Condition]) -> bool:
    return len(set(map(digest, conditions))) == len(conditions)


def _agree_on_the_rest(studies: Sequence[Study], swept: set[str]) -> bool:
    """Whether what each sweep holds fixed is the same in all, as one curve needs."""
    varied = {each for key in swept for each in key.split("+")}
    agreed: dict[str, object] = {}
    # A run that sweeps nothing has a pairing that is merged with one of a sweep.
    for study in (each for each in studies if set(each.swept) - {"seed"}):
        first, *others = (_facts(each, not study.ranks_players) for each in study.pairings)
        for key, value in first.items():
            is_fixed = all(each.get(key) == value for each in others)
            is_swept = key in varied or key.partition(".")[0] in varied
            if is_fixed and not is_swept and agreed.setdefault(key, value) != value:
                return False
    return True


def _facts(pairing: Pairing, with_players: bool) -> dict[str, object]:
    facts: dict[str, object] = dict(_rules(pairing))
    for side, spec in zip("ab", pairing.players, strict=True) if with_players else ():
        facts[side] = [spec.player, spec.version]
        facts[f"{side}._code_"] = [spec.code, spec.data, spec.files]
        facts |= {f"{side}.{key}": each for key, each in spec.settings.items()}
    return facts


def _rules(pairing: Pairing) -> dict[str, str]:
    """In the words of a message."""
    return {
        "size": f"size {pairing.size}",
        "swap": "the swap rule" if pairing.swap else "no swap rule",
        "clock": f"a clock of {pairing.clock}" if pairing.clock else "no clock",
        "openings": "no openings" if pairing.openings == "none" else "openings",
    }


def _check_rules(names: list[str], rows: list[_Row]) -> None:
    """Only a swept key may separate games of different rules."""
    first_under: dict[str, Source] = {}
    for source, condition in rows:
        first = first_under.setdefault(digest(condition), source)
        for name, other in source.rules.items():
            if (one := first.rules[name]) != other:
                raise HexlabError(
                    f"these runs cannot be pooled: {names[first.run]} has {one}, and "
                    f"{names[source.run]} has {other}.\n`hexlab compare` shows runs side by side."
                )


def _with_distinct_labels(names: list[str], rows: list[_Row]) -> list[tuple[Entrant, Entrant]]:
    """Under each condition, every player gets one label that no other has."""
    found: dict[str, dict[str, tuple[Entrant, str]]] = {}
    for source, condition in rows:
        for player in source.pairing.players:
            found.setdefault(digest(condition), {}).setdefault(
                player.id, (player, names[source.run])
            )
    labelled = {}
    for place, players in found.items():
        definitions = [each.settings | {"label": each.label} for each, _ in players.values()]
        looks = [digest([each.label, each.settings, run]) for each, run in players.values()]
        counts = Counter(looks)
        runs = [run for _, run in players.values()]
        marks = [runs[n] if counts[look] == 1 else n + 1 for n, look in enumerate(looks)]
        for key, label in zip(players, distinct_labels(definitions, marks), strict=True):
            labelled[place, key] = players[key][0].changed(label=label)
    return [
        (labelled[digest(each), source.pairing.a.id], labelled[digest(each), source.pairing.b.id])
        for source, each in rows
    ]


def _merged(first: Source, group: list[Source], pairs: int) -> Pairing:
    pairings = [source.pairing for source in group]
    is_one_book = len({(each.openings, each.openings_version) for each in pairings}) == 1
    return first.pairing.changed(
        openings=first.pairing.openings if is_one_book else "mixed",
        openings_count=None,
        keep="search" if any(each.keep == "search" for each in pairings) else "moves",
        on_crash="lose" if all(each.on_crash == "lose" for each in pairings) else "replay",
        has_early_stop=any(each.has_early_stop for each in pairings),
        sprt=None,
        seed=0,
        key=first.group,
        games=2 * pairs,
    )
