"""Weekly centroids and transitions, each under the model that it came from."""

from collections.abc import Mapping, Sequence

from segue.store import packing
from segue.store.database import Command, Database, Guard, Step, numbered, set_fields
from segue.store.histories import Head, Histories
from segue.store.models import Version
from segue.taste.centroids import Weeks
from segue.taste.transitions import Transitions


class Tastes:
    def __init__(self, database: Database, histories: Histories) -> None:
        self._database = database
        self._histories = histories

    async def weeks(
        self, version: Version, listeners: Sequence[int]
    ) -> tuple[Weeks, dict[int, Head]]:
        """With the head from which each listener's weeks were derived."""
        key, name = self._database.key, version.name
        steps = [
            Step(
                [
                    ("HGET", key(each, f"{name}:weeks-from"), str(each)),
                    ("HGETALL", key(each, f"{name}:weeks:{each}")),
                ]
            )
            for each in listeners
        ]
        replies = dict(zip(listeners, await self._database.run(steps), strict=True))
        packed = {each: numbered(weeks) for each, (_, weeks) in replies.items()}
        heads = {each: Head.decode(head) for each, (head, _) in replies.items() if head}
        return packing.unpack_weeks(packed, version.dimensions), heads

    async def transitions(self, version: Version) -> Transitions:
        """Everybody's, in no order."""
        buckets = await self._database.from_every_bucket("HVALS", f"{version.name}:transitions")
        return packing.unpack_transitions(b"".join(map(b"".join, buckets)), version.dimensions)

    async def set_transitions(
        self, version: Version, heads: Mapping[int, Head], transitions: Transitions
    ) -> None:
        """Withdraws those of the other listeners in `heads`.

        A listener whose weeks have moved on is passed over: that change is announced in turn.
        """
        packed, sources = packing.pack_transitions(transitions), f"{version.name}:weeks-from"
        steps = [
            Step(
                self._set_transition(version, each, head, packed.get(each)),
                Guard(self._database.key(each, sources), {str(each): head.encode()}),
            )
            for each, head in heads.items()
        ]
        await self._database.run(steps)

    async def backfill(
        self, version: Version, heads: Mapping[int, Head], weeks: Weeks, transitions: Transitions
    ) -> None:
        """For a new version, which holds nothing yet and has no other writer."""
        by_week, packed = packing.pack_weeks(weeks), packing.pack_transitions(transitions)
        key = self._database.key
        steps = [
            Step(
                [
                    ("HSET", key(each, f"{version.name}:weeks-from"), str(each), head.encode()),
                    *set_fields(key(each, f"{version.name}:weeks:{each}"), by_week.get(each, {})),
                    *self._set_transition(version, each, head, packed.get(each)),
                ]
            )
            for each, head in heads.items()
        ]
        await self._database.run(steps)

    async def out_of_date(self, version: Version) -> dict[int, Head]:
        """The listeners whose weeks or transition do not come from their present history."""
        heads = await self._histories.heads()
        sources = await self._histories.heads(f"{version.name}:transitions-from")
        return {each: head for each, head in heads.items() if sources.get(each) != head}

    def _set_transition(
        self, version: Version, listener: int, head: Head, packed: bytes | None
    ) -> list[Command]:
        key = self._database.key(listener, f"{version.name}:transitions")
        return [
            *set_fields(key, {str(listener): packed}),
            ("HSET", f"{key}-from", str(listener), head.encode()),
        ]
