from typing import Literal

from moveorder_engines.search.base import Observer

_Ending = Literal["searched", "cutoff", "horizon", "game-over", "table", "stopped", "skipped"]
_Record = tuple[int | None, int, int, int, int, int, int, int, int, int, _Ending]

class Recorder(Observer):
    def __init__(self, address: tuple[int, ...], smallest: int) -> None: ...
    def records(self) -> list[_Record]: ...
