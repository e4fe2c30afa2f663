from collections.abc import Callable

from moveorder_engines.evaluation import Evaluation
from moveorder_engines.game import Game
from moveorder_engines.knowledge.move_table import MoveTable
from moveorder_engines.ordering import Ordering

class KnownMoves(Ordering):
    def __init__(self, open_table: Callable[[Game], MoveTable], min_depth: int) -> None: ...

class KnownValues(Evaluation):
    hits: int

    def __init__(self, inner: Evaluation, table: MoveTable) -> None: ...
