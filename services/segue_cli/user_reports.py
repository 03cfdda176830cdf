"""What `segue user` prints."""

from typing import Literal

from pydantic import BaseModel

from segue_cli.tables import Parts, grid


class Issued(BaseModel):
    user: str
    token: str


class KnownUser(BaseModel):
    user: str
    listens: int
    access: Literal["listener", "operator"] | None  # None without a token


class KnownUsers(BaseModel):
    users: list[KnownUser]


class Erased(BaseModel):
    user: str
    listens: int


def issued(report: Issued) -> Parts:
    yield f"The token of {report.user}, which cannot be shown again:"
    yield report.token


def users(report: KnownUsers) -> Parts:
    rows = [(each.user, f"{each.listens:,}", each.access or "none") for each in report.users]
    yield grid(["User", ">Listens", "Token"], rows)


def erased(report: Erased) -> Parts:
    yield f"Erased {report.user}, with {report.listens:,} listens."
