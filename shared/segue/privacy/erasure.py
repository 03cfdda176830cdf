"""Erases a listener together with their token."""

from segue.client import Client
from segue.contracts.edits import EraseListener
from segue.history.listens import listener_id
from segue.store.bookmarks import bookmarks_key
from segue.store.store import Store


async def erase(client: Client, store: Store, user: str, *, timeout: float) -> None:
    """Returns once Kafka has the erasure, and the token is void."""
    # First, since a listener without a token could not try again after an outage.
    await client.edit(EraseListener(user=user), timeout=timeout)
    await close_account(store, user)
    await store.database.delete([bookmarks_key(store.database, listener_id(user))])
    # Again, for whatever their scrobbler sent in between.
    await client.edit(EraseListener(user=user), timeout=timeout)


async def close_account(store: Store, user: str, *, at: float = float("inf")) -> None:
    """Leaves alone an account that was opened after `at`, so that a replay does no harm."""
    await store.accounts.remove(user, issued_until=at)
    if not await store.accounts.named(user):
        await store.playing.clear(user)
