"""What `segue user` prints."""

from typing import Literal

from pydantic import BaseModel, Field

from segue_cli.layout import Parts, grid


class Issued(BaseModel):
    user: str
    token: str
    page: str | None = Field(exclude=True)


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
    if report.page:
        yield "Their page. The link holds the token, so give it to nobody else:"
        yield report.page


def users(report: KnownUsers) -> Parts:
    rows = [(each.user, f"{each.listens:,}", each.access or "none") for each in report.users]
    yield grid(["User", ">Listens", "Token"], rows)


def erased(report: Erased) -> Parts:
    yield f"Erased {report.user}, with {report.listens:,} listens."
