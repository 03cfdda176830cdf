"""From a listener's plays to a list with reasons."""
