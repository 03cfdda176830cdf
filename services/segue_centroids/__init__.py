"""Stores listens and edits, and keeps each listener's weekly centroids current."""
