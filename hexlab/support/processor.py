"""Which processor this is. Its speed, and the code that is compiled for it, depend on that."""

import platform
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

#: The widest vector instructions come first, under the names that LLVM has for them.
_VECTORS = {"avx512f": "AVX-512", "avx2": "AVX2", "sve": "SVE", "neon": "NEON"}


def brand() -> str:
    """The maker's name for it. A virtual machine may give only a vague one."""
    if sys.platform == "darwin":  # where Python says only "arm"
        command = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
        return subprocess.check_output(command, text=True).strip()
    with suppress(OSError), Path("/proc/cpuinfo").open(encoding="utf-8") as lines:
        for line in lines:
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


@cache
def compile_target() -> tuple[str, str]:
    """The design of core that Numba compiles for, and its features, such as "+avx2,-avx512f"."""
    from llvmlite.binding import get_host_cpu_name
    from numba import config
    from numba.core.codegen import get_host_cpu_features

    features = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
    return config.CPU_NAME or get_host_cpu_name(), features


def core() -> str:
    """The design of its cores with their vector instructions, such as "znver4 with AVX-512"."""
    name, features = compile_target()
    widest = (words for each, words in _VECTORS.items() if f"+{each}" in features.split(","))
    return " with ".join([name, *list(widest)[:1]])
