"""Streams listens and requests through a real instance while things break: `make chaos`."""
