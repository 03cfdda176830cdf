"""The playlist measures: the next track, and the order of generated lists."""
