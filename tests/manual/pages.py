"""What a page holds: blocks of code, commands, links and headings."""

import re
import shlex
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt

from tests.instance import ROOT

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    code: str

    @property
    def lines(self):
        return [line.strip() for line in self.code.replace("\\\n", " ").splitlines()]


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text())


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or []]


def blocks(page, *languages):
    found = [
        Block(f"{page}:{token.map[0] + 1}", token.info, token.content)
        for token in _tokens(page)
        if token.type in ("fence", "code_block")
    ]
    return [block for block in found if not languages or block.language in languages]


def spans(page):
    """The code within sentences and tables."""
    return [token.content for token in _inline(page) if token.type == "code_inline"]


def links(page):
    targets = (token.attrs.get("href") or token.attrs.get("src") for token in _inline(page))
    return [target for target in targets if target and not re.match(r"[a-z]+:", target)]


def anchors(page):
    """As GitHub makes them of the headings."""
    tokens = _tokens(page)
    headings = [tokens[n + 1].content for n, it in enumerate(tokens) if it.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}


def segue_calls(line):
    """The arguments of each `segue` in a line of shell. It is the containers' entry point too."""
    line = re.sub(r"docker compose run --rm (--volume \S+ )?\w+", "segue", line)
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    commands = [[]]
    for word in lexer:
        if set(word) <= set(lexer.punctuation_chars):
            commands.append([])
        elif commands[-1] or not re.match(r"[A-Z_]+=", word):
            commands[-1].append(word)
    return [words[1:] for words in commands if words[:1] == ["segue"]]
