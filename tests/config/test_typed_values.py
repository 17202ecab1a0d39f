"""Values as people type them."""

import pytest

import hexlab
from hexlab import HexlabError
from hexlab.config.overrides import parse_overrides
from hexlab.config.settings import overridden
from hexlab.config.studies import plan_study
from hexlab.support.yaml_files import read_yaml, to_yaml


def read(tmp_path, text):
    (tmp_path / "study.yaml").write_text(text, "utf-8")
    return read_yaml(tmp_path / "study.yaml")


def test_leading_zeros_and_exponents_give_whole_numbers(tmp_path):
    in_file = read(tmp_path, "seed: 010\nsize: 09\na.playouts: 1e4\nb.playouts: 2.5e3")
    typed = parse_overrides(["seed=010", "size=09", "a.playouts=1e4", "b.playouts=2.5e3"])
    for settings in (
        in_file,
        typed,
        {"seed": 10, "size": 9.0, "a.playouts": 1e4, "b.playouts": 2500},
    ):
        (pairing,) = plan_study(overridden({}, settings)).study.pairings
        playouts = [each.settings["playouts"] for each in pairing.players]
        assert repr([pairing.seed, pairing.size, playouts]) == "[10, 9, [10000, 2500]]"
    with pytest.raises(HexlabError, match=r"playouts=0\.5"):
        hexlab.load_player("uct", playouts=5e-1)


def test_what_is_written_is_read_back(tmp_path):
    values = {"texts": ["010", "09", "1e4", "off"], "numbers": [1e-05, 1e4, 1e22, 10]}
    settings = values | {"options": values}
    assert repr(read(tmp_path, to_yaml(settings))) == repr(settings)


@pytest.mark.parametrize(
    "line",
    [
        "games:\u00a020",
        "games\u00a0: 20",
        "games: \u00a020",
        "games: 20\u00a0",
        "a:\n\u00a0\u00a0player: uct",
        "a: {player:\u00a0uct}",
    ],
)
def test_a_no_break_space_is_named(tmp_path, line):
    for text in line, f"{line}\nsize: 5", f"seed: 1\n{line}":
        number = text.partition("\u00a0")[0].count("\n") + 1
        with pytest.raises(HexlabError, match=f"line {number}: the line has a no-break space"):
            read(tmp_path, text)
    assert read(tmp_path, "description: 10\u00a0s a move")
