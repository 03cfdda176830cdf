"""Invented listeners, for the demo and the tests."""
