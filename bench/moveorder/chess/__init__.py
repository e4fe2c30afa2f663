"""Future mobility as a tutor: why a chess position scores as it does."""

from moveorder.chess.explanation import Diagram, Explanation, Share, explain

__all__ = ["Diagram", "Explanation", "Share", "explain"]
