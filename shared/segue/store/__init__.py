"""Redis and model files: the only code that knows a key. docs/storage.md has the format."""
