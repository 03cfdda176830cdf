"""The entry point: errors become one message on stderr and a non-zero exit."""

import atexit
import gc
import logging
import os
import sys
from importlib.util import find_spec

from segue.errors import SegueError, Unavailable


def main() -> None:
    if not all(map(find_spec, ("typer", "faust"))):
        sys.exit("The `segue` command needs the extra `server`: install segue[server].")
    # Idle BLAS threads spin, which slows processes that share their cores several times over.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Libraries make many objects and no garbage as they load. Searching those, then and at the
    # exit, would take a third of a short command's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from segue.settings import Settings
    from segue_cli.commands import app

    # Kafka's client logs each failure that it goes on to raise.
    logging.getLogger("aiokafka").addHandler(logging.NullHandler())
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        app(prog_name="segue")
    except Unavailable as error:
        from segue_cli.runtime.processes import explain_outage

        sys.exit(f"Error: {explain_outage(Settings.load(), error)}")
    except (SegueError, OSError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
