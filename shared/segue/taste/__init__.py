"""The thesis: Reichlin, History-Based Collaborative Filtering (ETH Zurich, 2008)."""
