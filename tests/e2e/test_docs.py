"""The README and the docs say what is so: their commands run, and what they name exists."""

import os
import re
from contextlib import ExitStack
from functools import partial

import pytest
from typer.main import get_command

from segue.settings import Settings
from segue.sources.accounts import LASTFM_KEY, LISTENBRAINZ_TOKEN
from segue_cli.commands import app
from tests.builders import scrobble
from tests.instance import ROOT, Instance
from tests.manual.pages import PAGES, anchors, blocks, links, segue_calls, spans
from tests.manual.reader import Reader
from tests.services import serving
from tests.unit.reading import T

# Every line of shell is run, but for those of these pages that begin so.
NOT_RUN = {
    ("README.md", "make demo"): "test_demo.py runs it",
    ("README.md", "make test"): "this test is part of it",
    ("README.md", "make install"): "it made this environment; test_installs.py makes others",
    ("docs/containers.md", "docker compose"): "it needs Docker; test_compose.py checks the file",
    ("docs/evaluation.md", "segue evaluate"): "slow; test_evaluate.py runs it with these options",
    ("docs/monitoring.md", "prometheus"): "it never ends; test_monitoring.py runs it",
    ("docs/performance.md", "SEGUE_TEST_DATA=data make bench"): "a benchmark",
    ("docs/performance.md", "make bench"): "a benchmark",
    ("docs/playlists.md", "segue evaluate"): "it measures real data; see test_evaluate.py",
    ("docs/thesis.md", "segue evaluate"): "slow; test_evaluate.py runs it with this option",
}
RUN = "sh", "python"
NO_PROGRAMS = "json", "mermaid", "nginx", "promql", "text"
# Something that each page's blocks print, where success alone would say too little.
PRINTS = {
    "README.md": "The token of ana",
    "docs/client.md": " | ",
    "docs/failures.md": "milliseconds",
    "docs/http.md": '"items":[{',
    "docs/kafka.md": '"weeks":[{',
    "docs/playlists.md": "Metallica",
    "docs/sync.md": "Stored 1",
}
CLI = get_command(app)


def is_excused(page, line):
    return any(page == where and line.startswith(start) for where, start in NOT_RUN)


def shell_lines(page):
    return [line for block in blocks(page, "sh") for line in block.lines]


def has_something_to_run(page):
    return blocks(page, "python") or not all(is_excused(page, it) for it in shell_lines(page))


def follow(reader, page):
    printed = "".join(reader.follow(it, partial(is_excused, page)) for it in blocks(page, *RUN))
    assert PRINTS.get(page, "") in printed


@pytest.fixture(scope="module")
def reader(segue, tmp_path_factory):
    """Has followed the README, with services of their own on the shared Kafka and Redis."""
    servers = {"kafka_servers": segue.settings.kafka, "redis_url": segue.settings.redis}
    folder, namespace = tmp_path_factory.mktemp("reader"), f"test-{os.urandom(4).hex()}"
    instance = Instance(folder / "home", namespace=namespace, auto_train="false", **servers)
    with ExitStack() as stack:
        for each in (instance, Instance(folder / "segue-dump")):
            stack.callback(each.run, "down")
        reader, service = Reader(instance), stack.enter_context(serving([(T, "Pulled")]))
        reader.env |= {"LASTFM_API": service.url, "LISTENBRAINZ_API": service.url}
        follow(reader, "README.md")
        yield reader


# The README ends with `segue down`, and http.md begins with it. So that comes next.
@pytest.mark.parametrize(
    "page", sorted(filter(has_something_to_run, PAGES[1:]), key=lambda it: it != "docs/http.md")
)
async def test_the_blocks_of_a_page_run(reader, page):
    if not any(line.startswith("segue down") for line in shell_lines(page)[:1]):
        reader.have_it_running()
    await reader.take_back_token("ana")  # several pages give her one
    if page == "docs/failures.md":
        await reader.instance.produce("scrobbles", [scrobble(T * 1000)])
        reader.instance.settle()
    if page == "docs/models.md":
        reader.stand_ins["v000002"] = reader.instance.json("status")["model"]
    follow(reader, page)


def test_no_block_goes_unnoticed():
    known = (*RUN, *NO_PROGRAMS)
    assert [it.place for page in PAGES for it in blocks(page) if it.language not in known] == []
    for page, start in NOT_RUN:
        assert any(line.startswith(start) for line in shell_lines(page)), (page, start)


def names_of(command, name=()):
    if getattr(command, "invoke_without_command", True):
        yield name
    for word, part in getattr(command, "commands", {}).items():
        yield from names_of(part, (*name, word))


def options_of(command):
    return {"--help", *(name for it in command.params for name in (*it.opts, *it.secondary_opts))}


def fault_in(arguments):
    """Of a call, or of its beginning."""
    command, words = CLI, [word.strip("[]") for word in arguments]
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        if not (command := command.commands.get(words.pop(0))):
            return "no such command"
    return {word for word in words if re.match(r"--?[a-z]", word)} - options_of(command)


def test_every_command_and_option_that_is_named_exists():
    calls = [
        (page, arguments)
        for page in PAGES
        for line in [*shell_lines(page), *(it for it in spans(page) if it.startswith("segue "))]
        for arguments in segue_calls(line)
    ]
    assert ("docs/containers.md", ["user", "add", "ana"]) in calls
    assert [(page, call, fault) for page, call in calls if (fault := fault_in(call))] == []


def test_every_make_target_that_is_named_exists():
    code = "\n".join(line for page in PAGES for line in (*shell_lines(page), *spans(page)))
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.M)
    assert {"demo", "test"} <= set(re.findall(r"\bmake ([a-z-]+)", code)) <= set(targets)


def test_the_table_of_commands_has_them_all_and_no_other():
    listed, table = set(), (ROOT / "docs/commands.md").read_text()
    for cell in re.findall(r"^\| (`segue .*?) \|", table, re.M):
        group = ()
        # "`segue model list`, `use NAME`": a later entry leaves out what it shares with the first.
        for entry in re.findall(r"`(.*?)`", cell):
            words = tuple(re.match(r"(?:[a-z][a-z-]* ?)*", entry)[0].split())
            if words[:1] == ("segue",):
                listed.add(words[1:])
                group = words[1:2] if hasattr(CLI.commands.get(words[1]), "commands") else ()
            elif words:
                listed.add((*group, *words))
    assert listed == set(names_of(CLI))


def test_every_setting_is_documented_and_no_other():
    settings = {f"SEGUE_{name.upper()}" for name in Settings.model_fields}
    settings |= {LASTFM_KEY, LISTENBRAINZ_TOKEN}
    text = "\n".join((ROOT / page).read_text() for page in PAGES)
    in_tables = re.findall(r"SEGUE_\w+", "\n".join(re.findall(r"^\| `SEGUE_.*?\|", text, re.M)))
    assert settings <= set(in_tables)
    assert set(re.findall(r"SEGUE_\w+", text)) - settings <= {"SEGUE_TEST_DATA"}


def resolves(page, link):
    name, _, anchor = link.partition("#")
    target = ((ROOT / page).parent / name).resolve() if name else ROOT / page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_resolves():
    found = [(page, link) for page in PAGES for link in links(page)]
    runbooks = re.findall(r"runbook: (\S+)", (ROOT / "deploy/prometheus/alerts.yml").read_text())
    assert runbooks
    found += [("README.md", link) for link in runbooks]
    assert [each for each in found if not resolves(*each)] == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {link.partition("#")[0] for link in links("README.md")}
