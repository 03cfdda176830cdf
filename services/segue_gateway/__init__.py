"""HTTP: the scrobbling APIs of ListenBrainz and Last.fm, and Segue's own requests and edits."""
