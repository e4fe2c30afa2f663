from moveorder_engines.core import Member

PRUNED: int

class Selectivity(Member): ...
