"""The study of strength: matches between agents."""
