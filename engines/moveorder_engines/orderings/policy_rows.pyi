from array import array

from moveorder_engines.ordering import Ordering
from moveorder_engines.search.base import Search

class Recorder(Ordering):
    rows: array[int]
    played: int | None
    def __init__(
        self, policy: Ordering, judge: Search, judge_ordering: Ordering, quota: int, seed: int
    ) -> None: ...
