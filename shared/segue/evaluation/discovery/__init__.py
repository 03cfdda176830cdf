"""Discovery, next discovery and far discovery, beside tuned baselines."""
