import json
import os
import shutil
import sys
import threading
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

import hexlab
from hexlab.web.app import create_app
from hexlab.web.roster import Roster
from hexlab.web.server import address_of, listening
from hexlab.web.workers import Workers
from tests.web.tab import TOKEN, Tab, client_of

# The headless shell of Chromium comes first, since it opens a page most quickly.
BROWSERS = (
    *("chromium-headless-shell", "chromium", "chromium-browser"),
    *("google-chrome", "chrome", "msedge"),
)


@pytest.fixture(scope="session", autouse=True)
def own_state_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("state")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hexlab.web.token.user_state_path", lambda name: folder)
        yield folder


@pytest.fixture(scope="session")
def config_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("我的 players")
    shutil.copy(Path(__file__).with_name("board_players.py"), folder)
    players = {
        "nth": {"_target_": "board_players.Nth", "index": 0, "backwards": False, "book": "a.txt"},
        "gated": {"_target_": "board_players.Gated", "folder": str(folder)},
        "counting": {"_target_": "board_players.Counting"},
        "faulty": {"_target_": "board_players.Faulty", "fault": 0},
        "misspelt": {"_target_": "board_players.Nht"},
        "dying": {"defaults": ["htp", "_self_"], "command": [sys.executable, "-c", "exit('oops')"]},
        "engine": {
            "defaults": ["htp", "_self_"],
            "command": [sys.executable, "-m", "hexlab", "htp", "random"],
        },
    }
    (folder / "player").mkdir()
    for name, content in players.items():
        text = json.dumps(content, ensure_ascii=False)
        (folder / "player" / f"{name}.yaml").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def gate(config_dir):
    """The folder through which a test holds and releases the player `gated`."""
    for name in ("go", "thinking"):
        (config_dir / name).unlink(missing_ok=True)
    return config_dir


@pytest.fixture(scope="session")
def client(config_dir):
    with closing(Workers(config_dir)) as workers:
        yield client_of(create_app(Roster(config_dir), workers, TOKEN))


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("runs") / "ladder"
    phased = {"player": "phased", "playouts": 200, "depth": 1, "threshold": 9, "cutoff": 0.4}
    players = [phased | {"label": "<b>early</b>"}, "greedy", "random"]
    hexlab.tournament(players, games=2, size=5, openings="random", jobs=1, out=out)
    return out


@contextmanager
def serving(library=None, config_dir=None):
    with listening(0, library, config_dir) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield address_of(server)
        finally:
            server.shutdown()


@pytest.fixture(scope="session")
def address(config_dir):
    with serving(config_dir=config_dir) as address:
        yield address


@pytest.fixture
def serve():
    """Starts a server of its own for a library, and returns its address."""
    with ExitStack() as stack:
        yield lambda library: stack.enter_context(serving(library))


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright's event loop would be in other tests' way."""
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        stop = pytest.fail if os.environ.get("HEXLAB_REQUIRE_BROWSER") == "1" else pytest.skip
        stop(f"no browser on PATH: looked for {', '.join(BROWSERS)}")
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-sync"]
        with closing(playwright.chromium.launch(executable_path=program, args=flags)) as browser:
            yield browser


@pytest.fixture
def open_tab(browser, address):
    """Opens tabs, and fails the test if one has a script error or turns to another host."""
    faults = []
    with ExitStack() as stack:

        def open_tab(at=address, beside=None, **options):
            if beside:
                context = beside.page.context
            else:
                options = {"viewport": {"width": 1366, "height": 768}, "locale": "en-GB"} | options
                context = stack.enter_context(closing(browser.new_context(**options)))
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on(
                "request",
                lambda sent: sent.url.startswith(at.partition("?")[0]) or faults.append(sent.url),
            )
            return Tab(page, at)

        yield open_tab
    assert not faults


@pytest.fixture
def tab(open_tab):
    return open_tab()
