"""Agents, and games and matches between them."""

from moveorder.match.agent import Agent
from moveorder.match.games import PlayedGame, ending, play_game
from moveorder.match.openings import Opening, draw_openings, random_opening, seatings
from moveorder.match.player import Decision, Player, Status
from moveorder.match.quick import play_match
from moveorder.match.teaching import teach

__all__ = [
    "Agent",
    "Decision",
    "Opening",
    "PlayedGame",
    "Player",
    "Status",
    "draw_openings",
    "ending",
    "play_game",
    "play_match",
    "random_opening",
    "seatings",
    "teach",
]
