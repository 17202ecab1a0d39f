"""What a newcomer types first."""

import os
import subprocess
import sys

import pytest

from hexlab.cli.explanations import explain
from hexlab.cli.main import build_parser, main
from hexlab.cli.overview import SUMMARIES
from hexlab.config.catalogue import CONFIGS, compose_player, player_files, recipe_files
from hexlab.support.yaml_files import read_yaml


@pytest.fixture
def hexlab(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        return printed.err.replace('"', "") if status else printed.out

    return run


def test_the_help_starts_with_the_papers_experiment_and_has_every_command():
    parser = build_parser()
    text = parser.format_help()
    assert text.index("hexlab run paper") < text.index("Play games:")
    assert parser._actions[-1].choices.keys() == SUMMARIES.keys()
    assert all(f"\n  {name} " in text for name in SUMMARIES)


@pytest.mark.parametrize(
    "line",
    [
        "run depth --cfg job",
        "run --cfg=job depth",
        "run --cfg depth",
        "run depth -c job --resolve",
        "run --config-name depth --cfg",
        "run --config-name=depth.yaml --cfg",
        "run -cn depth --cfg job",
        "run +experiment=depth --cfg job",
    ],
)
def test_hydras_ways_to_name_and_show_a_study(hexlab, line):
    assert hexlab(f"{line} games=8") == hexlab("run depth games=8 --cfg")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("-m a.threshold=10,20", "hexlab sweep a.threshold=10,20"),
        ("-m match a.depth=1,2", "hexlab match a.depth=1,2 -m"),
        ("-cn paper", "hexlab run -cn paper"),
        ("paper", "hexlab run paper"),
        ("games=10", "hexlab run games=10"),
        ("plot results/x", "hexlab report results/x"),
        ("match a.threshold=10,20 games=4", "hexlab sweep a.threshold=10,20 games=4"),
        ("sweep a.threshold=[10,20]", "hexlab sweep a.threshold=10,20"),
        ("sweep a.depth=1,2 a.mix=[0,0.5]", "hexlab sweep a.depth=1,2 a.mix=0,0.5"),
        ("run paper a.threshold=[10,20]", "hexlab run paper a.threshold=10,20"),
        ("swep", "did you mean 'sweep'?"),
        ("run paper -cn depth", "not depth and paper"),
        ("list grave", "'recipes.grave'?"),
    ],
)
def test_a_habit_gets_the_command_that_works(hexlab, line, advice):
    assert hexlab(line, status=2).strip().endswith(advice)


def test_the_list_starts_with_the_paper_and_explains_one_name(hexlab):
    assert [line.split()[0] for line in hexlab("list").splitlines()[1:3]] == ["paper", "threshold"]
    (threshold,) = (line for line in hexlab("list phased").splitlines() if "threshold" in line)
    assert threshold.split()[:2] == ["threshold", "30"] and "candidates" in threshold
    assert "openings" in hexlab("list paper") and "It has no settings" in hexlab("list random")


@pytest.mark.parametrize("name", [*player_files(), *(f"recipes.{n}" for n in recipe_files())])
def test_every_setting_of_a_built_in_player_is_explained(name):
    (explanation,) = explain(name, None)
    assert all(setting.meaning for setting in explanation.settings)
    assert "hexlab.players" not in explanation.text


def test_the_papers_player_stands_alone_in_its_file():
    file = CONFIGS / "player" / "phased.yaml"
    assert read_yaml(file) == compose_player("phased")
    settings = [line for line in file.read_text("utf-8").splitlines() if line[:1].isalpha()]
    assert all("# §" in line or "# Not in the paper" in line for line in settings)


@pytest.mark.parametrize(("line", "word"), [("hexlab sw", "sweep"), ("hexlab run --pl", "--plan")])
def test_tab_completes_commands_and_options(line, word, tmp_path):
    asked = {"_ARGCOMPLETE": "1", "COMP_LINE": line, "COMP_POINT": str(len(line))}
    asked["_ARGCOMPLETE_STDOUT_FILENAME"] = str(tmp_path / "answer")
    subprocess.run([sys.executable, "-m", "hexlab"], env=os.environ | asked, check=True)
    assert (tmp_path / "answer").read_text().strip() == word


CUSTOM = """
import numpy as np
from pydantic import BaseModel, ConfigDict, Field

class Plain:
    def __init__(self, depth=3): ...

class Model(BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True)
    depth: int = Field(3, description="how deep")
    weights: np.ndarray | None = None
    fallback: "Model | None" = None
"""


@pytest.mark.parametrize(("name", "row"), [("Plain", "depth 3"), ("Model", "depth 3 how deep")])
def test_a_custom_player_is_explained_from_its_code(hexlab, tmp_path, name, row):
    (tmp_path / "player").mkdir()
    (tmp_path / "custom.py").write_text(CUSTOM)
    (tmp_path / "player/mine.yaml").write_text(f"_target_: custom.{name}")
    assert row in " ".join(hexlab("list mine --config-dir .").split())
