"""Other services' APIs, from which histories are pulled."""
