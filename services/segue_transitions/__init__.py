"""Finds a listener's transition again when their history changes."""
