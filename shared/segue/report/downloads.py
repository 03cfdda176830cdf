"""A playlist together with its files, so that what is downloaded is what was shown."""

from segue.contracts.playlists import Playlist
from segue.formats.playlists.m3u import write_m3u
from segue.formats.playlists.xspf import write_jspf, write_xspf

_WRITERS = {"m3u8": write_m3u, "xspf": write_xspf, "jspf": write_jspf}


class PlaylistFiles(Playlist):
    files: dict[str, str]  # the text, by its name's ending


def with_files(playlist: Playlist) -> PlaylistFiles:
    title = f"Segue {playlist.method}"
    files = {ending: write(title, playlist.items) for ending, write in _WRITERS.items()}
    return PlaylistFiles(**dict(playlist), files=files)
