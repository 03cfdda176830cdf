"""A listener's history as a set of listens, and the plays that it counts as."""
