from moveorder_engines.core import Member

class Ordering(Member):
    def learned(self) -> dict[str, list[tuple[int, int]]]: ...
