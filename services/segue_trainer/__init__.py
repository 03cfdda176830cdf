"""Builds a model from the stored listens, and switches to it."""
