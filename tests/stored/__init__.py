"""Small instances as each format stored them. A file here is never made again or changed."""

from pathlib import Path

FOLDER = Path(__file__).parent
LISTENERS = ("simulated_000", "simulated_001", "simulated_002")


def told_by(segue):
    """What a user gave the instance, as it tells them back."""
    return {
        "users": segue.json("user", "list"),
        "programmes": segue.json("programme", "list", "--user", LISTENERS[0])["items"],
        "preferences": segue.json("preferences", LISTENERS[0])["items"],
        "listens": {user: segue.run("user", "export", user).splitlines() for user in LISTENERS},
        "transition": segue.json("history", LISTENERS[0])["transition"],
    }
