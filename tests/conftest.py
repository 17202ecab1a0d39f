import os
from importlib import import_module
from importlib.util import find_spec

import pytest
from hypothesis import settings

import hexlab  # noqa: F401 (it switches telemetry off before any test imports ONNX Runtime)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    is_slow = item.get_closest_marker("slow") or "browser" in item.fixturenames
    if is_slow and not os.environ.get("HEXLAB_SLOW_TESTS"):
        pytest.skip("slow; set HEXLAB_SLOW_TESTS=1 to run it")


@pytest.fixture
def no_report(monkeypatch):
    """For tests of what is played and stored: drawing the plots would take most of their time."""
    monkeypatch.setattr("hexlab.report.files.write_report", lambda *_: None)


@pytest.fixture(scope="session")
def torch():
    """Skips the test without the extra `train`, except in CI."""
    if not (find_spec("torch") and find_spec("onnx")):
        (pytest.fail if os.environ.get("HEXLAB_REQUIRE_TORCH") else pytest.skip)("needs PyTorch")
    return import_module("torch")
