"""From a listener's taste to a list of songs, each with its reason."""
