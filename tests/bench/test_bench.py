import json

import pytest

from hexlab.bench.tables import print_benchmark
from hexlab.cli.main import main


@pytest.mark.slow
def test_the_figures_come_as_data_and_as_tables(capsys):
    assert main(["bench", "--quick", "--json", "--sizes", "7", "--repeats", "1"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert [position["stage"] for position in results["positions"]] == ["opening", "middle"]
    figures = {name: each["median"] for name, each in results["positions"][1]["measures"].items()}
    assert figures.pop("zero_share") < 100  # a difference of two timings, so it can be below 0
    assert all(figure > 0 for figure in figures.values())
    assert figures["evaluate_moves / scipy"] == figures["evaluate_moves"] / figures["scipy"]
    assert results["workers"][0]["speed_up"]["median"] == 1

    print_benchmark(results)
    assert "evaluate_moves, times SciPy" in capsys.readouterr().out


@pytest.mark.parametrize("flag", [["--sizes", "40"], ["--repeats", "0"]])
def test_a_bad_flag_is_named(flag, capsys):
    assert main(["bench", *flag]) == 2
    assert flag[0] in capsys.readouterr().err
