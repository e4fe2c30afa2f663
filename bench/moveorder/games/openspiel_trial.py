"""A program that tries out a game of OpenSpiel, which some parameters crash or hang.

Its argument is the name and the parameters as JSON. It says why it failed, if it lives to.
"""

import json
import random
import sys
import time
from contextlib import suppress
from importlib import import_module

MEMORY = 2 << 30
MOST_ACTIONS = 1 << 16  # a game with more is refused before it makes a state
SECONDS = 0.05  # of play, once a first game is over
LONGEST_GAME = 2000


def main() -> None:
    pyspiel = import_module("pyspiel")
    with suppress(ImportError, ValueError, OSError):  # not every system has these limits
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    name, parameters = json.loads(sys.argv[1])
    dice, deadline = random.Random(0), time.process_time() + SECONDS
    rules = pyspiel.load_game(name, parameters)
    while 0 < rules.num_distinct_actions() <= MOST_ACTIONS:
        state = rules.new_initial_state()
        str(state)
        while (actions := state.legal_actions()) and state.move_number() < LONGEST_GAME:
            state.action_to_string(action := dice.choice(actions))
            state.apply_action(action)
        str(state), state.returns()
        if time.process_time() > deadline:
            return


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        print(error)
        sys.exit(1)
