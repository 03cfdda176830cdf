"""Playlists as sequences: the case base, and the methods that draw on it."""
