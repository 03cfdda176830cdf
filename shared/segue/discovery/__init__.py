"""The strategy `discover`: evidence about new artists, and a ranker that weighs it."""
