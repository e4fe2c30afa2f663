"""From a config to keyed tasks, and from stored rows to results and a report."""
