"""The listener's page, and what it is drawn from."""
