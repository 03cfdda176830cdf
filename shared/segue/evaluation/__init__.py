"""How good the answers are, measured on listens that no model has seen."""
