import os
import signal
from importlib import import_module
from importlib.util import find_spec

import pytest
from hypothesis import settings

import hexlab  # noqa: F401 (it switches telemetry off before any test imports ONNX Runtime)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    is_slow = item.get_closest_marker("slow") or "browser" in item.fixturenames
    if is_slow and not os.environ.get("HEXLAB_SLOW_TESTS"):
        pytest.skip("slow; set HEXLAB_SLOW_TESTS=1 to run it")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """ONNX Runtime comes late for a new Python. Until then, the tests that need it are skipped."""
    report = yield
    if report.failed and not find_spec("onnxruntime"):
        output = report.longreprtext + report.capstderr
        if "needs ONNX Runtime" in output or "No module named 'onnxruntime'" in output:
            report.outcome, report.longrepr = "skipped", (str(item.path), 0, "needs ONNX Runtime")
    return report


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
