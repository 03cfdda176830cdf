"""Users who go on scrobbling, deleting and asking, and the ledger of what they were promised."""

import asyncio
import random
import time
from collections import Counter
from contextlib import asynccontextmanager, contextmanager, suppress

import httpx

from segue.contracts.edits import DeleteListen, EraseListener
from segue.contracts.scrobbles import Scrobble
from segue.errors import DeadlineExceeded, SegueError, Unavailable
from tests.integration.gateway.callers import listen

DEADLINE = 3
# For this process to get the processor and notice.
_GRACE = 1
_OUTAGES = Unavailable, DeadlineExceeded


def key_of(scrobble):
    return tuple(scrobble.values())


class Traffic:
    """One client for the whole run, as a calling service would have."""

    def __init__(self, client, http, tokens, unsent, seed):
        self._client, self._http, self._tokens = client, http, tokens
        self._unsent, self._random = unsent, random.Random(seed)
        self._deletable = []
        self._may_go_on = asyncio.Event()
        self._may_go_on.set()
        self.ledger = {}
        self.outcomes = Counter()
        self.wrongs = []

    def take(self, count):
        return [self._unsent.pop() for _ in range(count)]

    def note(self, scrobbles):
        self.ledger |= {key_of(each): each for each in scrobbles}

    async def scrobble(self, count):
        """Once acknowledged, a listen is never sent again, which would hide its loss."""
        scrobbles = self.take(count)
        sent = [Scrobble(**each) for each in scrobbles + scrobbles[: count // 10]]
        tries = await _until_acknowledged(lambda: self._client.scrobble(sent, timeout=DEADLINE))
        self.note(scrobbles)
        # A try that timed out may still arrive, after the deletion.
        self._deletable += scrobbles[:1] if tries == 1 else []

    @asynccontextmanager
    async def flowing(self):
        """Afterwards, everything that was begun has been acknowledged."""
        flows = True

        async def repeat(deed, pause):
            while flows and await self._may_go_on.wait():
                await deed()
                await asyncio.sleep(self._random.uniform(0, 2 * pause))

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(repeat(lambda: self.scrobble(self._random.randint(1, 4)), 0.1))
            tasks.create_task(repeat(self._submit, 0.3))
            tasks.create_task(repeat(self._delete, 0.5))
            tasks.create_task(repeat(self.come_and_go, 0.7))
            for _ in range(2):
                tasks.create_task(repeat(self.ask, 0.2))
            yield
            flows = False

    @contextmanager
    def paused(self):
        self._may_go_on.clear()
        yield
        self._may_go_on.set()

    async def ask(self):
        """Whether it was answered. Anything but an answer or an outage, in time, is a wrong."""
        user, began = self._random.choice(list(self._tokens)), time.monotonic()
        try:
            reply = await self._client.recommend(user, count=5, timeout=DEADLINE)
            outcome = "answered"
            if len(reply.items) != 5:
                self.wrongs.append(f"an answer had {len(reply.items)} items")
        except SegueError as error:
            outcome = error.code
            if not isinstance(error, _OUTAGES):
                self.wrongs.append(f"a request failed with {error.code}: {error}")
        if (took := time.monotonic() - began) > DEADLINE + _GRACE:
            self.wrongs.append(f"a request took {took:.1f} s")
        self.outcomes[outcome] += 1
        return outcome == "answered"

    async def come_and_go(self):
        """A listener who scrobbles and is erased, and of whom the ledger therefore has nothing."""
        user = f"passing_{self._random.getrandbits(48)}"
        listens = [each | {"user": user} for each in self.take(5)]
        sent = [Scrobble(**each) for each in listens]
        if await _until_acknowledged(lambda: self._client.scrobble(sent, timeout=DEADLINE)) > 1:
            self.note(listens)
        else:
            erasure = EraseListener(user=user)
            await _until_acknowledged(lambda: self._client.edit(erasure, timeout=DEADLINE))

    async def _submit(self):
        (one,) = self.take(1)
        body = {
            "listen_type": "single",
            "payload": [listen(one["listened_at"], one["track"], one["artist"])],
        }
        headers = {"Authorization": f"Token {self._tokens[one['user']]}"}

        async def post():
            with suppress(httpx.TransportError):
                reply = await self._http.post("/1/submit-listens", json=body, headers=headers)
                if reply.status_code == 200:
                    return
                if reply.status_code != 503:
                    self.wrongs.append(f"the gateway said {reply.status_code}: {reply.text}")
            raise Unavailable

        await _until_acknowledged(post)
        self.note([one])

    async def _delete(self):
        if self._deletable:
            one = self._deletable.pop(self._random.randrange(len(self._deletable)))
            edit = DeleteListen(**one)
            await _until_acknowledged(lambda: self._client.edit(edit, timeout=DEADLINE))
            del self.ledger[key_of(one)]


async def _until_acknowledged(send):
    """Returns the number of tries."""
    for tries in range(1, 600):
        with suppress(*_OUTAGES):
            await send()
            return tries
        await asyncio.sleep(0.2)
    raise AssertionError("nothing is acknowledged any more")
