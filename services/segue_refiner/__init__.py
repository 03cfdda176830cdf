"""Publishes the set of strong, coherent transition vectors when it changes."""
