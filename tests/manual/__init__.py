"""The README and the docs as data, and a reader who follows them."""
