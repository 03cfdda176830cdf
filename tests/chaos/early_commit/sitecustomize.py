"""With this folder on PYTHONPATH, the centroids service can be made to commit too early.

It does so while its home holds a file called `commit-early`.
"""

import sys
from pathlib import Path

if "centroids" in sys.orig_argv:
    from segue.streams.batches import Inbox

    fetch = Inbox.fetch

    async def fetch_and_commit(self, *arguments):
        records = await fetch(self, *arguments)
        if Path("commit-early").exists():
            self.finish()
        return records

    Inbox.fetch = fetch_and_commit
