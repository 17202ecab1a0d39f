"""An HTP engine that knows only the commands that it is given: plain_engine.py LOG [HABIT ...]

A habit is a further command that it takes, or one of these:

one-size    `boardsize` takes one number
no-clear    it has no `clear_board`
never-clear `boardsize` does not clear the board either
silent      it does not answer a command that it does not know
slow        it takes a second to answer `clear_board`
benzene     `time_left` takes two arguments
ponder      it uses CPU time between its moves
go          its columns skip the letter I
terse       it ends no reply with an empty line
"""

import sys
import threading
import time
from pathlib import Path

log, *habits = sys.argv[1:]
LETTERS = "abcdefghjklmnopqrst" if "go" in habits else "abcdefghijklmnopqrs"
size, taken, pondering = 0, set(), threading.Event()


def ponder():
    while pondering.wait():
        sum(range(1000))


def answer(name, arguments):
    global size
    if name == "boardsize" and not ("one-size" in habits and arguments[1:]):
        size = int(arguments[0])
        taken.intersection_update(taken if "never-clear" in habits else ())
    elif name == "clear_board" and not {"no-clear", "never-clear"} & set(habits):
        time.sleep("slow" in habits)
        taken.clear()
    elif name == "play":
        if arguments[1] in taken or arguments[1][0] not in LETTERS[:size]:
            return "? taken"
        taken.add(arguments[1])
    elif name == "genmove":
        cells = (f"{LETTERS[column]}{row + 1}" for row in range(size) for column in range(size))
        taken.add(move := next(cell for cell in cells if cell not in taken))
        return f"= {move}"
    elif name not in habits or (name == "time_left" and "benzene" in habits and arguments[2:]):
        return None if "silent" in habits else "? unknown command"
    return "="


threading.Thread(target=ponder, daemon=True).start()
print(f"started in {Path.cwd()} with {habits}", file=sys.stderr, flush=True)
for line in sys.stdin:
    pondering.clear()
    with Path(log).open("a", encoding="utf-8") as file:
        file.write(line)
    name, *arguments = line.split()
    if name == "quit":
        break
    if reply := answer(name, arguments):
        print(reply if "terse" in habits else f"{reply}\n", flush=True)
    if name == "genmove" and "ponder" in habits:
        pondering.set()
