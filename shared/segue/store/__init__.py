"""Redis and model files: the only code that knows a key or a path."""
