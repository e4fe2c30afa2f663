from array import array

from moveorder_engines.ordering import Ordering

class Recorder(Ordering):
    rows: array[int]
    played: int | None
    def __init__(self, judge: Ordering, quota: int, seed: int) -> None: ...
