"""hexlab sends nothing anywhere, and a run folder is fit to publish."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import hexlab
from hexlab.identity.fingerprint import fingerprint
from hexlab.support.digests import digest
from hexlab.support.paths import without_absolute_paths
from hexlab.web.token import private_link

SMALL = {"b": "random", "size": 3, "games": 8, "openings": "none", "jobs": 1, "out": "run"}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


def stored_text():
    files = (each for each in Path("run").iterdir() if each.suffix not in (".png", ".pdf"))
    return " ".join(each.read_text("utf-8") for each in files)


def test_telemetry_is_off_before_onnx_runtime_is_imported_also_in_a_worker():
    script = """
import os, sys, hexlab
from joblib import delayed
from hexlab.arena.workers import local_pool
assert "onnxruntime" not in sys.modules
with local_pool(2) as pool, pool.stream(iter([delayed(os.getenv)(sys.argv[1])])) as results:
    print(os.environ[sys.argv[1]], *results)
"""
    name = "ORT_DISABLE_TELEMETRY"
    environment = {key: value for key, value in os.environ.items() if key != name}
    told = subprocess.check_output([sys.executable, "-c", script, name], env=environment, text=True)
    assert told.split() == ["1", "1"]


class Client:
    def __init__(self, key):
        self.api_key, self.depth, self.book = key, 3, "book.txt"

    def choose(self, board, rng):
        return board.legal_moves[0]


PASSWORD = "hunter2"


class LoggedIn(Client):
    def choose(self, board, rng):
        return board.legal_moves[len(PASSWORD) % len(board.legal_moves)]


def test_no_quick_digest_of_a_password_is_stored():
    player = LoggedIn("hunter3")
    hexlab.match(player, **SMALL)
    found, state = fingerprint(player), fingerprint(vars(player)).root.digest
    assert any(name.endswith("PASSWORD") for name in found.parts)
    quick = [found.digest, *found.parts.values(), state, digest([[state], []])]
    assert not [each for each in quick if each in stored_text()]


def test_an_objects_text_counts_but_is_not_stored():
    Path("book.txt").write_text("1")
    run = hexlab.match(Client("sk-hunter2/hunter3.x"), **SMALL)
    assert "hunter" not in stored_text() and run.study.pairings[0].a.settings == {"depth": 3}
    with pytest.raises(hexlab.HexlabError, match="a has other weights or values"):
        hexlab.match(Client("other"), resume=True, **SMALL)
    Path("book.txt").write_text("2")
    with pytest.raises(hexlab.HexlabError, match=r"book\.txt has changed"):
        hexlab.match(Client("sk-hunter2/hunter3.x"), resume=True, **SMALL)


@pytest.mark.parametrize("secret", ["hun\\ter\\2", "hun'ter\"2", "hun\nter密2"])
def test_a_traceback_keeps_no_secret_and_no_absolute_path(tmp_path, monkeypatch, no_report, secret):
    monkeypatch.setenv("PASSWORD", secret)
    (folder := tmp_path / "alice private").mkdir()
    (folder / "leaky.py").write_text(
        "import json\nclass Leaky:\n def __init__(self, word): self.word = word\n"
        " def choose(self, board, rng):\n  if board.to_move == 'white':\n"
        "   try: json.loads('')\n"
        "   finally: raise KeyError([self.word, repr(self.word), self.word.encode()] * 30)\n"
        "  return board.legal_moves[0]"
    )
    player = {"_target_": "leaky.Leaky", "word": "${oc.env:PASSWORD}"}
    assert hexlab.match(player, config_dir=folder, **SMALL).summary.a_crashes[0]
    text = stored_text()
    assert "${oc.env:PASSWORD}" in text and "hun" not in text and "ter2" not in text
    assert json.dumps(str(Path(json.__file__).parent))[1:-1] not in text


@pytest.mark.parametrize(
    ("message", "stored"),
    [
        ('File "/data/alice b/bot.py", line 3', 'File ".../bot.py", line 3'),
        (r'File "D:\alice b\bot.py", line 3', 'File ".../bot.py", line 3'),
        (r"No such file: 'D:\\alice\\net.pt'", "No such file: '.../net.pt'"),
        ("cannot open /data/alice/net.pt now", "cannot open .../net.pt now"),
        (
            "x = a / b / c and 1/2/3 at http://host/a/b",
            "x = a / b / c and 1/2/3 at http://host/a/b",
        ),
    ],
)
def test_an_absolute_path_keeps_only_its_last_part(message, stored):
    assert without_absolute_paths(message) == stored


@pytest.mark.skipif(sys.platform != "linux", reason="other systems get the address itself")
def test_the_boards_link_is_a_private_file_that_a_snap_can_read(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    with private_link("http://127.0.0.1:1/?token=abc") as link:
        (file,) = tmp_path.glob("[!.]*.html")
        assert link == file.as_uri() and file.stat().st_mode & 0o777 == 0o600
        assert "token=abc" in file.read_text()
    assert not file.exists()
