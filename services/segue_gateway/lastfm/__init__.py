"""The part of Last.fm's API, version 2.0, that scrobblers use."""
