from pathlib import Path

import hexlab

PACKAGE = Path(hexlab.__file__).parent


def test_only_study_and_config_know_what_kind_of_run_it_is():
    files = (each for each in PACKAGE.rglob("*") if each.suffix in (".py", ".html"))
    knowing = {each for each in files if "ranks_players" in each.read_text(encoding="utf-8")}
    # The migration fills in the field for old folders.
    knowing.remove(PACKAGE / "store" / "migrate.py")
    assert {each.parent.name for each in knowing} == {"study", "config"}
