"""Who may use the gateway. Of a token, only hashes are kept."""

import time
from hashlib import md5, sha256
from uuid import uuid4

from pydantic import BaseModel

from segue.errors import BadRequest, UnknownUser
from segue.store.database import Command, Database, Guard, set_fields


class Account(BaseModel):
    user: str
    operator: bool
    issued: float
    token_hash: str
    session_hashes: list[str]


def session_key(user: str, token: str) -> str:
    """What Last.fm's clients derive from a name and a password, and call `authToken`."""
    return _md5(user + _md5(token))


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database
        # One bucket, so that an account and the hashes that lead to it change together.
        self._accounts = database.global_key("accounts")
        self._credentials = database.global_key("credentials")

    async def add(self, user: str, *, operator: bool = False) -> str:
        """Returns the token, which cannot be had again."""
        token, account = _issue(user, operator)
        if not await self._replace(user, None, account):
            raise BadRequest(f'"{user}" has a token. `segue user rotate-token` replaces it.')
        return token

    async def rotate(self, user: str) -> str:
        while old := await self.named(user):
            token, account = _issue(user, old.operator)
            if await self._replace(user, old, account):
                return token
        raise UnknownUser(f'"{user}" has no token. `segue user add` makes one.')

    async def remove(self, user: str, *, issued_until: float = float("inf")) -> None:
        while (old := await self.named(user)) and old.issued <= issued_until:
            await self._replace(user, old, None)

    async def all(self) -> list[Account]:
        (values,) = await self._database.call(("HVALS", self._accounts))
        return [Account.model_validate_json(value) for value in values]

    async def named(self, user: str) -> Account | None:
        return await self._read(self._accounts, user)

    async def holding(self, secret: str, *, or_session: bool = False) -> Account | None:
        """The account that a token, or if allowed a session key, belongs to."""
        account = await self._read(self._credentials, digest := _hash(secret))
        return account if account and (or_session or account.token_hash == digest) else None

    async def _read(self, key: str, field: str) -> Account | None:
        (value,) = await self._database.call(("HGET", key, field))
        return Account.model_validate_json(value) if value else None

    async def _replace(self, user: str, old: Account | None, new: Account | None) -> bool:
        """Compare-and-set."""
        credentials = dict.fromkeys(_hashes(old)) | dict.fromkeys(_hashes(new), _encode(new))
        commands: list[Command] = [
            *set_fields(self._accounts, {user: _encode(new)}),
            *set_fields(self._credentials, credentials),
        ]
        guard = Guard(self._accounts, {user: _encode(old) or b""})
        return await self._database.call(*commands, guard=guard) is not None


def _issue(user: str, operator: bool) -> tuple[str, Account]:
    # 122 random bits, in the shape of ListenBrainz's tokens. So a fast hash is enough.
    token = str(uuid4())
    # Last.fm's names have no case, so a client may lower it.
    sessions = sorted({_hash(session_key(name, token)) for name in (user, user.lower())})
    return token, Account(
        user=user,
        operator=operator,
        issued=time.time(),
        token_hash=_hash(token),
        session_hashes=sessions,
    )


def _hashes(account: Account | None) -> list[str]:
    return [account.token_hash, *account.session_hashes] if account else []


def _encode(account: Account | None) -> bytes | None:
    return account.model_dump_json().encode() if account else None


def _hash(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def _md5(text: str) -> str:
    return md5(text.encode(), usedforsecurity=False).hexdigest()
