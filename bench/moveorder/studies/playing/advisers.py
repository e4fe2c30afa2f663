"""An agent's knowledge at the board: what it advises at the root, and knows at the leaves."""

from typing import Any

from moveorder.games.position import Rules
from moveorder.knowledge.kinds import KINDS
from moveorder.knowledge.memory import UNSYMMETRIC, PositionMemory
from moveorder.members import registry
from moveorder.search.subject import algorithm_of, selectivities_of
from moveorder.studies.playing.agent import Agent, knowledge_of
from moveorder_engines.evaluation import Evaluation
from moveorder_engines.knowledge.consulting import KnownValues
from moveorder_engines.knowledge.endgame import SolvedValues


class Advisers:
    def __init__(self, agent: Agent, rules: Rules) -> None:
        self._agent, self._rules = agent, rules
        self._known: dict[str, Any] = {
            kind: KINDS[kind].shared(given, rules) for kind, given in knowledge_of(agent).items()
        }
        self.at_root = list(self._known.values())  # in the order in which they are asked
        if agent.memory_at == "leaves":
            self.at_root.remove(self._known["memory"])
        self.at_leaves: KnownValues | None = None

    def improve(self, evaluation: Evaluation) -> Evaluation:
        """The agent's evaluation, with the values that its knowledge has."""
        self._is_symmetric = evaluation.is_symmetric
        if table := self._known.get("endgame"):
            evaluation = SolvedValues(evaluation, table.endings)
        if memory := self._known.get("memory"):
            memory.check_values(self.valued_by(memory))
            if self._agent.memory_at != "root":
                evaluation = self.at_leaves = KnownValues(evaluation, memory.table)
        return evaluation

    def valued_by(self, memory: PositionMemory) -> str:
        """All that a search's value depends on, but for its depth. Files count by their content."""
        judge = registry.resolve("evaluation", self._agent.evaluation)
        arguments = {key: new for key, new in judge.arguments.items() if key not in judge.files()}
        named = registry.Choice(judge.member, arguments)
        algorithm = algorithm_of(self._agent)
        selective = "+".join(map(str, selectivities_of(self._agent)))
        tree = None if selective else algorithm.build().tree(self._rules.players)
        # An image lists its moves in another order, on which the value may depend.
        is_symmetric = tree and self._is_symmetric
        tree = tree or f"{algorithm}{' with ' * bool(selective)}{selective}"
        if table := self._known.get("endgame"):
            tree += f", endings of {table.settings['pieces']} pieces"
        suffix = UNSYMMETRIC * (memory.table.boards.has_symmetries and not is_symmetric)
        return f"{named} (revision {judge.revision()}, tree {tree}){suffix}"
