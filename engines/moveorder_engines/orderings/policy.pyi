from collections.abc import Iterable
from typing import Any

from moveorder_engines.ordering import Ordering

class Policy(Ordering):
    def __init__(
        self, trained: Any, untrained: Any, groups: Iterable[str], settings: dict[str, int]
    ) -> None: ...
