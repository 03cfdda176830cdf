"""Listens in, a whole model out."""
