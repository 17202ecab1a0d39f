import os
import signal
from importlib import import_module
from importlib.util import find_spec

import pytest
from hypothesis import settings

import hexlab  # noqa: F401 (it switches telemetry off before any test imports ONNX Runtime)

# The tests keep all cores busy. OpenBLAS's idle threads would cost each new process 0.1 seconds.
os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_xdist_auto_num_workers():
    """Many tests wait for a process or a clock, so one more worker keeps the cores busy."""
    return os.cpu_count() + 1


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


@pytest.fixture
def without_processes(request, monkeypatch):
    """Read and play all players in this process, unless the test is marked `with_processes`.

    It is for tests that are not about processes, and would spend most of their time starting them.
    """
    if request.node.get_closest_marker("with_processes"):
        return
    from hexlab.arena.workers import this_process  # NumPy is imported after its threads are set
    from hexlab.loading.code_reader import CodeReader
    from hexlab.players.seat import Seat

    monkeypatch.setitem(CodeReader.__init__.__kwdefaults__, "starts_processes", False)
    for name in "this_process", "worker_processes":
        monkeypatch.setattr(f"hexlab.runs.playing.{name}", lambda *_: this_process("nobody"))
    monkeypatch.setattr("hexlab.players.remote.RemoteSeat", Seat)


@pytest.fixture(scope="session")
def torch():
    """Skips the test without the extra `train`, except in CI."""
    if not (find_spec("torch") and find_spec("onnx")):
        (pytest.fail if os.environ.get("HEXLAB_REQUIRE_TORCH") else pytest.skip)("needs PyTorch")
    return import_module("torch")
