"""Playlist files: M3U, XSPF, JSPF and tables."""
