"""Which track a spelling means."""
