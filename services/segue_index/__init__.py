"""Builds the HNSW graphs of tracks and of transition starts, and publishes snapshots."""
