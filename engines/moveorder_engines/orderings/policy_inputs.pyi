from moveorder_engines.game import Game

GROUPS: tuple[str, ...]

def inputs_of(game: Game) -> dict[str, tuple[int, int]]: ...
