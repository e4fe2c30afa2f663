"""A config's matches and knowledge, checked and spelt out before anything is played."""

import math
import re
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from moveorder.config.reading import ConfigFile
from moveorder.config.sections import refuse_idle_keys
from moveorder.config.sweeps import MAX_SWEEP, Keys, expand
from moveorder.errors import InputError, SpecError, quote, suggest, told_as
from moveorder.games.position import Rules
from moveorder.games.position import game as find_game
from moveorder.knowledge.base import rules_text
from moveorder.members import registry, spec
from moveorder.search.fitting import with_usual_search
from moveorder.search.subject import changed, overlay
from moveorder.studies.match.keys import (
    AgentDefaults,
    ConfigKeys,
    MatchKeys,
    RecipeKeys,
    SharedKeys,
)
from moveorder.studies.match.lessons import Recipe
from moveorder.studies.match.plain import SUFFIX, Plain
from moveorder.studies.playing.agent import Agent, knowledge_of, read_keys
from moveorder.studies.playing.openings import Opening, first_openings, openings_from
from moveorder.studies.playing.player import Player

DEFAULT_OPENINGS = 100
MOST_OPENINGS = 20_000_000  # of all matches together
KNOWLEDGE_FOLDER = "knowledge"


class Match(NamedTuple):
    label: str
    keys: MatchKeys
    rules: Rules
    names: tuple[str, ...]
    agents: tuple[Agent, ...]  # their knowledge is in files, which may be still to come
    openings: list[Opening]
    source: dict[str, Any]  # what the openings depend on

    @property
    def title(self) -> str:
        return f"{self.label}: {' against '.join(self.names)}"


class Plan:
    def __init__(self, config: ConfigFile, out: Path) -> None:
        self._folder = out.resolve() / KNOWLEDGE_FOLDER
        self._openings_left = MOST_OPENINGS
        self.recipes: dict[str, Recipe] = {}  # by name
        self.matches: list[Match] = []
        with config.blamed():
            plain = Plain(config.keys, self._folder)
            self.keys, self.held = plain.keys, plain.held
            self._shared = {
                key: self.keys[key] for key in self.keys if key in SharedKeys.model_fields
            }
            self.settings = ConfigKeys.read(self.keys | next(expand(self._shared))[0])
        for name, recipe in self.settings.knowledge.items():
            with config.blamed(f"knowledge.{name}"):
                self.recipes[name] = self._recipe(name, recipe)
        is_lone = len(self.settings.matches) == 1 and not config.place
        for number, table in enumerate(self.settings.matches, start=1):
            with config.blamed("" if is_lone else f"matches[{number}]"):
                self._add_matches(overlay(self._shared, table))
        refuse_idle_keys(config, [match.keys for match in self.matches])

    def _add_matches(self, table: Keys) -> None:
        for single, swept in expand(table):
            keys = MatchKeys.read(single)
            rules = _rules(keys.game, keys.players)
            if len(keys.agents) > rules.players:
                raise InputError(
                    f"{rules} has {rules.players} seats, too few for {single['agents']}"
                )
            if keys.sprt and len(keys.agents) > 2:
                raise InputError("sprt: a sequential test is between two agents")
            seats = [
                [found for name in names for found in self._versions(name)] for names in keys.agents
            ]
            if len(self.matches) + math.prod(map(len, seats)) > MAX_SWEEP:
                raise InputError(f"a config can have at most {MAX_SWEEP:,} matches")
            self.matches += [
                self._match(keys, swept, rules, line_up) for line_up in product(*seats)
            ]

    def _match(
        self, keys: MatchKeys, swept: Keys, rules: Rules, line_up: Sequence[tuple[str, Keys]]
    ) -> Match:
        defaults = keys.model_dump(include=set(AgentDefaults.model_fields), exclude_unset=True)
        agents = tuple(self._agent(name, own, defaults, rules) for name, own in line_up)
        _check_adjudication(keys, rules, agents)
        given = [name for name, _ in line_up]
        hidden = () if keys.label else ("game", "players")
        shown = _written({key: value for key, value in swept.items() if key not in hidden})
        names = tuple(
            f"{name} ({at + 1})" if name in given[:at] else name for at, name in enumerate(given)
        )
        label = ", ".join([keys.label or rules_text(rules), *shown])
        return Match(label, keys, rules, names, agents, *self._openings(keys, rules, agents))

    def _openings(
        self, keys: MatchKeys, rules: Rules, agents: Sequence[Agent]
    ) -> tuple[list[Opening], dict[str, Any]]:
        number = self.settings.trials or keys.openings
        source: dict[str, Any]
        if keys.positions is None:
            if keys.ply is not None:
                raise InputError(
                    "ply is for a file of positions; random openings take opening_plies"
                )
            number = number or DEFAULT_OPENINGS
            found = first_openings(rules, number, keys.opening_plies, keys.seed)
            source = {"plies": keys.opening_plies}
            where, remedy = f"{rules} after {keys.opening_plies} plies", "change opening_plies"
        else:
            path = registry.locate(keys.positions)
            found, digest = openings_from(rules, path, keys.ply)
            number, source = number or len(found), {"positions": digest}
            where, remedy = str(path), "give more positions"
        self._openings_left -= number
        if self._openings_left < 0:
            raise InputError(f"a config can have at most {MOST_OPENINGS:,} openings in all")
        if not found:
            raise InputError(f"{where} has no position in which the game goes on: {remedy}")
        if len(found) < number and not any(each.random or each.ties == "random" for each in agents):
            by_chance = ", or set ties=random" * any(not each.engine for each in agents)
            raise InputError(
                f"{where} has only {len(found):,} distinct openings, not {number:,}, and these "
                f"agents would repeat their games: ask for fewer, or {remedy}{by_chance}"
            )
        return [found[at % len(found)] for at in range(number)], source

    def _versions(self, name: str) -> list[tuple[str, Keys]]:
        """The name and the keys of each agent that a name or a text stands for."""
        named = self.settings.agents
        if name not in named and name != "random" and not re.search("[=(]", name):
            hint = suggest(name, [*named, "random"])
            examples = "'depth=4' or 'engine=stockfish, clock=10+0.1'"
            raise InputError(f"unknown agent {quote(name)}. {hint}, or keys as in {examples}")
        with told_as(InputError, f"agent {quote(name)}"):
            found = list(expand(named[name] if name in named else read_keys(name)))
        if name in named:
            return [(", ".join([name, *_written(swept)]), keys) for keys, swept in found]
        return [(", ".join(_written(keys)) if swept else name, keys) for keys, swept in found]

    def _agent(self, name: str, keys: Keys, defaults: Keys, rules: Rules) -> Agent:
        if "memory" not in keys:  # a match's memory_at is for those of its agents that have one
            defaults = {key: value for key, value in defaults.items() if key != "memory_at"}
        with told_as(InputError, f"agent {quote(name)}"):
            agent = Agent.of(keys if keys.get("random") else overlay(defaults, keys))
            files = {
                kind: self._knowledge_file(kind, given, rules)
                for kind, given in knowledge_of(agent).items()
            }
            agent = changed(agent if agent.random else with_usual_search(agent, rules), files)
            Player(self.as_of_now(agent), rules)
        return agent

    def as_of_now(self, agent: Agent) -> Agent:
        """The agent without the knowledge that the run has still to make."""
        to_come = {recipe.file for recipe in self.recipes.values()}
        keys: dict[str, Any] = {
            kind: None if path in to_come else self.held.get(path, path)
            for kind, path in knowledge_of(agent).items()
        }
        if not keys.get("memory"):
            keys["memory_at"] = Agent.memory_at
        return changed(agent, keys)

    def _knowledge_file(self, kind: str, given: str, rules: Rules) -> str:
        if recipe := self.recipes.get(given):
            made, game = recipe.keys.kind, find_game(recipe.game)
            if (made, rules_text(game)) != (kind, rules_text(rules)):
                raise InputError(f"{given} is no {kind} for {rules}: it is {made}, {game}")
            return recipe.file
        if given in self.settings.knowledge:
            raise InputError(f"the knowledge {given} must stand before what it helps to teach")
        if given in self.held:
            return given
        path = registry.locate(given)
        if self.settings.knowledge and not path.exists():
            hint = suggest(given, self.settings.knowledge)
            raise InputError(f"{quote(given)} is neither a file nor knowledge made here. {hint}")
        return str(path)

    def _recipe(self, name: str, keys: RecipeKeys) -> Recipe:
        if not re.fullmatch(r"\w[\w-]{0,99}", name):
            raise InputError("a name has only letters, digits, hyphens and underscores")
        game = keys.game or self._shared.get("game")
        players = keys.players if keys.game or keys.players else self._shared.get("players")
        if isinstance(game, list) or isinstance(players, list):
            raise InputError("the config has several games: say which one this is for")
        rules = _rules(game, players)
        teachers = self._versions(keys.teacher) if keys.teacher else []
        if len(teachers) > 1:
            raise InputError("teacher: knowledge has one teacher, so its keys cannot be lists")
        teacher = self._agent(*teachers[0], {}, rules) if teachers else None
        seed = keys.seed if "seed" in keys.model_fields_set else self.settings.seed
        records = [str(registry.locate(path)) for path in keys.records]
        keys = keys.model_copy(update={"seed": seed, "records": records})
        recipe = Recipe(name, str(self._folder / f"{name}{SUFFIX}"), str(rules), keys, teacher)
        recipe._replace(teacher=teacher and self.as_of_now(teacher)).check()
        return recipe


def _check_adjudication(keys: MatchKeys, rules: Rules, agents: Sequence[Agent]) -> None:
    for name in (name for name in ("resign", "draw") if getattr(keys, name)):
        if rules.players != 2:
            raise InputError(f"{name} needs two seats, and {rules} has {rules.players}")
        needs_both = name == "draw" or bool(keys.resign and keys.resign.twosided)
        if sum(not agent.random for agent in agents) < 1 + needs_both:
            raise InputError(f"{name} does nothing here, as a random agent gives no score")


def _rules(game: str | None, players: int | None) -> Rules:
    if game is None:
        raise SpecError("the key 'game' is missing")
    return find_game(game, players=players)


def _written(keys: Keys) -> list[str]:
    shown = {key: value for key, value in keys.items() if not isinstance(value, dict)}
    return [f"{key}={spec.write_value(value)}" for key, value in shown.items()]
