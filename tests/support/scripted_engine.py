"""A UCI engine that answers `go` with the lines of its option Script, parted by `|`.

The lines `crash`, `hang`, `chatter`, `spawn` and `until-stop` are done instead of printed,
`{move}` is the first legal move, and `{Effort}` that option. With `Only In`, other positions get an
ordinary answer.
"""

import os
import subprocess
import sys
import time

ORDINARY = "info depth 1 score cp 5 nodes 9 pv {move}|bestmove {move}"
DECLARED = """A banner, which is no part of UCI
id name Scripted
option name Script type string default
option name Only In type string default
option name Log File type string default
option name Net type string default usual.net
option name Catalog type string default
option name Threads type spin default 4 min 1 max 8
option name OwnBook type check default true
option name Null Move type check default true
option name Clear Hash type button
option name Effort type spin default 50 min 0 max 20
option name Mood string default calm
option name Style type combo default Odd var Solid var Very wild
option name Scale type spin default 0.5 min 0.1 max 2.5
option  name  Use max string  type  slider
option name Cores type spin min 2
option name MultiPV type spin default many
option name Ponder type check default true
option name Search type type Combo var Fast var Slow default Fast
option name Bare
option
uciok"""

options, position = {"Effort": "50"}, ""


def log(line):
    if "Log File" in options:
        with open(options["Log File"], "a") as file:  # noqa: PTH123  pathlib is slow to import.
            print(os.getpid(), line, file=file)


def first_move():
    import chess

    start, _, moves = position.removeprefix("position ").partition(" moves ")
    board = chess.Board() if start == "startpos" else chess.Board(start.removeprefix("fen "))
    for move in moves.split():
        board.push_uci(move)
    return min(map(str, board.legal_moves))


def go():
    is_chosen = options.get("Only In", "") in position
    for line in (options.get("Script", ORDINARY) if is_chosen else ORDINARY).split("|"):
        if line == "crash":
            print("out of cheese", file=sys.stderr, flush=True)
            os._exit(7)
        elif line == "spawn":
            child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(100)"])
            log(f"spawned {child.pid}")
        elif line == "hang":
            log("hanging")
            time.sleep(100)
        elif line == "chatter":
            for score in range(1000):
                print("info depth 1 nodes 5 score cp", score, flush=True)
                time.sleep(0.005)
        elif line == "until-stop":
            log(input())
        else:
            print(line.format(move=first_move(), **options) if "{" in line else line, flush=True)


for command in map(str.strip, sys.stdin):
    if command.startswith("setoption"):
        name, _, value = command.removeprefix("setoption name ").partition(" value ")
        options[name] = value
    elif command.startswith("position"):
        position = command
    log(command)
    if command == "ucinewgame":
        log(f"arguments {sys.argv[1:]}")
    if command in ("uci", "isready"):
        print(DECLARED if command == "uci" else "readyok", flush=True)
    elif command.startswith("go"):
        log(f"with {options.get('Threads')} threads, book {options.get('OwnBook')}")
        go()
    elif command == "quit":
        break
