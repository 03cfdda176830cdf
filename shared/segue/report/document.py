"""The page's HTML: as the gateway serves it, or as one file that holds everything."""

import secrets
from base64 import b64encode
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import NamedTuple

from pydantic_core import to_json

_WEB = Path(__file__).with_name("web")
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_LIBRARIES = "vendor/d3.min.js", "vendor/plot.umd.min.js"
# Of the one style sheet that Plot puts into every chart.
_PLOT_STYLE = "'sha256-+TfQir1nvDucAdvE6XUQBt4ayUjpAWkbw2kCdSfekHM='"


class Asset(NamedTuple):
    content: bytes
    media_type: str


@cache
def assets() -> dict[str, Asset]:
    return {
        path.relative_to(_WEB).as_posix(): Asset(path.read_bytes(), _TYPES[path.suffix])
        for path in sorted(_WEB.rglob("*"))
        if path.suffix in _TYPES
    }


@cache
def edition() -> str:
    """Part of every asset's address, so that a browser may keep them for good."""
    return sha256(b"".join(each.content for each in assets().values())).hexdigest()[:12]


def served_page() -> str:
    """The same for everybody. Its script asks for the listener's data, with their token."""
    return _page(lambda name: f"./assets/{edition()}/{name}", "'self'", "'self'", None)


def saved_page(answers: object) -> str:
    """With these answers in place of a server. It can fetch nothing."""

    def inline(name: str) -> str:
        content, media_type = assets()[name]
        if name in _LIBRARIES:  # whose licences ask to go with every copy
            licence = _WEB / f"{name.partition('.')[0]}.LICENSE"
            content = b"/*\n%b*/\n%b" % (licence.read_bytes(), content)
        return f"data:{media_type};base64,{b64encode(content).decode()}"

    return _page(inline, "data:", "'none'", answers)


def _page(address: Callable[[str], str], files: str, server: str, answers: object) -> str:
    nonce = secrets.token_urlsafe(16)
    modules = {
        f"segue/{name.removesuffix('.js')}": address(name)
        for name in assets()
        if name.endswith(".js") and name not in _LIBRARIES
    }
    scripts = [f'<script nonce="{nonce}" defer src="{address(it)}"></script>' for it in _LIBRARIES]
    if answers is None:  # or the browser would learn of each module only from the one before
        scripts += [
            f'<link nonce="{nonce}" rel="modulepreload" href="{it}">' for it in modules.values()
        ]
    policy = [
        "default-src 'none'",
        f"script-src 'nonce-{nonce}'",
        f"style-src {files} {_PLOT_STYLE}",
        f"img-src {files}",
        f"connect-src {server}",
        "base-uri 'none'",
        "form-action 'none'",
        "require-trusted-types-for 'script'",
    ]
    return Template((_WEB / "index.html").read_text(encoding="utf-8")).substitute(
        policy="; ".join(policy),
        nonce=nonce,
        icon=address("icon.svg"),
        styles="\n".join(
            f'<link rel="stylesheet" href="{address(name)}">'
            for name in assets()
            if name.endswith(".css")
        ),
        imports=_json({"imports": modules}),
        scripts="\n".join(scripts),
        answers=_json(answers),
    )


def _json(value: object) -> str:
    """Without a `<`, no name can end the element that holds it."""
    return to_json(value).decode().replace("<", "\\u003c")
