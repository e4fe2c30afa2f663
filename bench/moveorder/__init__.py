"""Does this move ordering save search, by how much, and how sure can we be?"""

import lazy_loader

# Importing these registers the built-in members, and the plug-ins that packages declare.
import moveorder.games
import moveorder.knowledge.members
import moveorder.knowledge.weights.members
import moveorder.members.algorithms
import moveorder.members.evaluations
import moveorder.members.orderings
import moveorder.members.plugins.loading
import moveorder.members.selectivities  # noqa: F401

# The function takes the place of the folder of the same name.
from moveorder.search.searcher import search  # noqa: F401

# The public names are in __init__.pyi. Each loads on first use, so a search never waits for pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
