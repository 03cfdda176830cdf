"""With this folder on PYTHONPATH, the centroids service commits what it has only fetched."""

import sys

if "centroids" in sys.orig_argv:
    from segue.streams.batches import Inbox

    fetch = Inbox.fetch

    async def fetch_and_commit(self, *arguments):
        records = await fetch(self, *arguments)
        self.finish()
        return records

    Inbox.fetch = fetch_and_commit
