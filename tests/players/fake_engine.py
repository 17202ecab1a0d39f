"""An HTP engine that takes the first free cell, and misbehaves on demand.

Usage: fake_engine.py LOG [FAULT [COMMAND]]. The fault comes at COMMAND, by default genmove.
The log gets the process id and the command, for each command.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

log, fault, trigger = [*sys.argv[1:], *["", "", "genmove"][len(sys.argv) - 1 :]]
SLEEP = "import time; time.sleep(120)"
BURN = "import time\nwhile time.process_time() < 0.2: pass"


def note(pid, text):
    with Path(log).open("a", encoding="utf-8") as file:
        file.write(f"{pid} {text}\n")


def misbehave():
    """What to write in place of the reply, if anything."""
    print(f"about to {fault}", file=sys.stderr, flush=True)
    if fault in ("hang", "abandon"):
        note(subprocess.Popen([sys.executable, "-c", SLEEP]).pid, "child")
    if fault == "hang":
        time.sleep(120)
    if fault == "die-once" and not Path(f"{log}.died").exists():
        Path(f"{log}.died").touch()
        sys.exit(3)
    if fault in ("die", "abandon"):
        sys.exit(3)
    if fault == "flood":
        sys.stderr.write("thinking\n" * 30_000 + "x" * 300_000)
    if fault == "delegate":
        subprocess.run([sys.executable, "-c", BURN], check=True)
    if fault == "load" and not Path(f"{log}.loaded").exists():
        Path(f"{log}.loaded").touch()
        time.sleep(1)
    if fault == "nap":
        time.sleep(0.3)
    return {
        "garbage": "Segmentation \x1b[31mfault\n",
        "endless": "= " + "a" * 2_000_000,
        "twice": "= a1\n\n= b1\n\n" if trigger == "genmove" else "=\n\n=\n\n",
        "refuse": "? no thanks\n\n",
        "windows": "\r\n= E5 \r\n \r\n\r\n",
    }.get(fault, f"= {fault[4:]}\n\n" if fault.startswith("say:") else None)


free = []
for line in sys.stdin:
    note(os.getpid(), line.strip())
    name, *arguments = line.split()
    reply = misbehave() if name == trigger else None
    if name == "boardsize":
        size = int(arguments[0])
    elif name == "clear_board":
        free = [f"{chr(97 + column)}{row + 1}" for row in range(size) for column in range(size)]
    elif name == "play":
        free.remove(arguments[1])
    elif name == "genmove" and not reply:
        reply = f"= {free.pop(0)}\n\n"
    sys.stdout.buffer.write((reply or "=\n\n").encode())
    sys.stdout.flush()
    if name == "quit":
        break
