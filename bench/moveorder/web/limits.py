"""The most that a request can ask for."""

REQUEST_BYTES = 3_000_000
FILE_BYTES = 2_000_000
GAMES_IN_FILE = 200
MOVES = 5000
SECONDS = 30  # of one search
SEARCHES = 4  # at once; others wait
TABLE_BITS = 20
STACKED_ORDERINGS = 6
TREE_DEPTH = 24
TREE_NODES = 20_000_000
KEPT_TREES = 6
