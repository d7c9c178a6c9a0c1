"""A match from the queue to its result, whoever asked for it."""
