from collections.abc import Iterable
from typing import Any

from moveorder_engines.ordering import Ordering

class Policy(Ordering):
    def __init__(self, models: dict[Any, Any], shortlist: int, groups: Iterable[str]) -> None: ...
