"""`segue dead-letters`: lists what was set aside, and sends again what is fit by now."""

import time
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json, to_json

from segue.client import Client
from segue.contracts.events import MAX_DEAD_LETTER_BYTES, DeadLetter
from segue.contracts.fields import explain
from segue.contracts.scrobbles import Scrobble, parse_scrobbles
from segue.contracts.topics import Topic
from segue.errors import SegueError
from segue.history.intake import Intake
from segue.history.tombstones import hidden_until
from segue.settings import Settings
from segue.store.store import Store
from segue.streams.dead_letters import read_letters
from segue.streams.offsets import Offsets
from segue_cli.layout import Parts, grid

_SHOWN_CHARACTERS = 100
_SCROBBLES_AT_ONCE = 10_000


class Letters(BaseModel):
    reasons: Counter[str] = Counter()
    letters: list[DeadLetter]


class Replayed(BaseModel):
    sent: int = 0
    left: Counter[str] = Counter()


async def list_letters(settings: Settings, reason: str | None, count: int) -> Letters:
    reasons, newest = Counter[str](), deque[DeadLetter](maxlen=count)
    async with Offsets.open(settings) as offsets:
        async for letter in read_letters(offsets):
            if reason in (None, letter.reason):
                reasons[letter.reason] += 1
                newest.append(letter)
    return Letters(reasons=reasons, letters=list(newest))


async def replay_letters(settings: Settings, reason: str | None, mended: Path | None) -> Replayed:
    """Returns once the listens are stored. Doing it twice does no harm."""
    report, fit = Replayed(), list[tuple[Scrobble, int]]()
    async with (
        Offsets.open(settings) as offsets,
        Store.open(settings) as store,
        Client(settings) as client,
    ):

        async def send() -> None:
            await offsets.wait_for("centroids")  # for the deletions so far
            wanted = await _not_deleted(store, fit)
            await client.scrobble(wanted)
            report.sent += len(wanted)
            report.left += Counter(deleted=len(fit) - len(wanted))
            fit.clear()

        async for letter in _read_file(mended) if mended else read_letters(offsets):
            if reason in (None, letter.reason):
                scrobbles, faults = _judge(letter)
                fit += [(each, letter.appended) for each in scrobbles]
                report.left.update(faults)
            if len(fit) >= _SCROBBLES_AT_ONCE:
                await send()
        await send()
        await offsets.wait_for("centroids")
    return report


def tell_letters(found: Letters) -> Parts:
    if not (total := found.reasons.total()):
        yield "There are no such dead letters."
        return
    yield grid(["Reason", ">Letters"], found.reasons.most_common())
    yield f"The last {len(found.letters):,} of {total:,}:"
    rows = (
        (
            f"{datetime.fromtimestamp(each.appended / 1000, UTC):%Y-%m-%d %H:%M}",
            f"{each.topic} {each.partition}@{each.offset}",
            each.detail,
            each.value[:_SHOWN_CHARACTERS],
        )
        for each in found.letters
    )
    yield grid(["Sent (UTC)", "Record", "Fault", "Begins"], rows)


def tell_replayed(report: Replayed) -> Parts:
    yield f"Sent {report.sent:,} listens again."
    if report.left:
        yield grid(["Left as", ">Count"], report.left.most_common())


async def _read_file(path: Path) -> AsyncIterator[DeadLetter]:
    try:
        letters = Letters.model_validate_json(path.read_text(encoding="utf-8-sig")).letters
    except ValidationError as error:
        raise SegueError(
            f"{path} is not from `segue dead-letters --json`: {explain(error)}"
        ) from None
    except UnicodeError:
        raise SegueError(f"{path} is not UTF-8. Save it as that.") from None
    for letter in letters:
        yield letter


def _judge(letter: DeadLetter) -> tuple[list[Scrobble], list[str]]:
    """The scrobbles that pass today, and the reasons for which the rest stays."""
    # An edit sent again would overrule later ones, and a request's caller has gone.
    if letter.topic.partition(".")[2] not in (Topic.SCROBBLES, Topic.IMPORTS):
        return [], ["not_a_scrobble"]
    # Bytes that were no UTF-8 were replaced, which can make a wrong name look right.
    if letter.reason == "malformed_json" and "\N{REPLACEMENT CHARACTER}" in letter.value:
        return [], [letter.reason]
    verdicts = [parse_scrobbles(value, int(time.time())) for value in _ungrouped(letter.value)]
    faults = [rejection.reason for _, bad in verdicts for rejection in bad]
    if letter.size > MAX_DEAD_LETTER_BYTES and faults == ["malformed_json"]:
        return [], ["cut_short"]
    return [scrobble for good, _ in verdicts for scrobble in good], faults


def _ungrouped(value: str) -> list[bytes]:
    """An import names a song once for all its times."""
    with suppress(ValueError, TypeError, KeyError):
        if isinstance(times := (group := from_json(value))["listened_at"], list) and times:
            return [to_json(group | {"listened_at": each}) for each in times]
    return [value.encode()]


async def _not_deleted(store: Store, fit: list[tuple[Scrobble, int]]) -> list[Scrobble]:
    """Sent anew, a listen would outlast the erasures and deletions that came after its letter."""
    if not fit:
        return []
    scrobbles, appended = zip(*fit, strict=True)
    (intake := Intake()).add(scrobbles, np.array(appended))
    listens = intake.arrivals().listens
    order = np.argsort(listens.listener)
    stones = await store.histories.tombstones(np.unique(listens.listener).tolist())
    kept = order[listens.appended[order] > hidden_until(listens[order], stones)]
    return [scrobbles[row] for row in kept]
