"""The part of ListenBrainz's API that scrobblers use."""
