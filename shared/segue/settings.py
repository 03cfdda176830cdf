"""Settings: environment variables that begin with SEGUE_."""

from pathlib import Path
from typing import ClassVar, Self
from urllib.parse import urlsplit

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from segue.contracts.fields import explain
from segue.errors import SegueError, Unavailable
from segue.security import Security

CONTAINER_SECRETS = Path("/run/secrets")


class Instance(Security):
    """What `segue up` leaves in its home, so that later commands find the same servers."""

    port: int
    redis_password: str
    servers: list[str]  # those that it runs itself
    kafka_servers: str
    redis_url: str
    models_url: str | None = None
    http: str


class Settings(BaseSettings, Security):
    model_config = SettingsConfigDict(env_prefix="SEGUE_", env_ignore_empty=True, frozen=True)

    home: Path = user_data_path("segue")
    # No dots, braces or wildcards: one namespace must not be able to name another's data.
    namespace: str = Field("segue", pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$")
    kafka_servers: str | None = None
    redis_url: str | None = Field(None, pattern=r"^(rediss?|unix)://")
    models_url: str | None = None

    partitions: int = Field(4, ge=1)
    replicas: int | None = Field(None, ge=1)
    buckets: int = Field(256, ge=1, le=16384)
    dimensions: int = Field(10, ge=2, le=128)
    auto_train: bool = True
    horizon_weeks: int | None = Field(None, ge=1)

    USUAL_HTTP_PORT: ClassVar[int] = 8080
    http_host: str = "127.0.0.1"
    http_port: int | None = Field(None, ge=1, le=65535)
    public_url: str | None = Field(None, pattern=r"^https?://[^/?#\s]+(/[^?#\s]*)?$")
    rate_limit: int = Field(1000, ge=1)

    metrics_host: str = "127.0.0.1"
    metrics_port: int = Field(0, ge=0, le=65535)

    port: int | None = Field(None, ge=1024, le=65520)
    cache: Path = user_cache_path("segue")
    maven_repository: str | None = None
    conda_channel: str = "conda-forge"

    @field_validator("home", "cache")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().resolve()

    @field_validator("kafka_servers")
    @classmethod
    def _hosts_and_ports(cls, servers: str | None) -> str | None:
        if servers and not all(_has_address(f"//{each.strip()}") for each in servers.split(",")):
            raise ValueError("write it as host:9092,host:9092")
        return servers

    @field_validator("redis_url")
    @classmethod
    def _readable_url(cls, url: str | None) -> str | None:
        if url and not (url.startswith("unix") or _has_address(url)):
            raise ValueError(
                "write it as redis://:password@host:6379/0, the password percent-encoded"
            )
        return url

    @field_validator("models_url")
    @classmethod
    def _absolute_folder(cls, url: str | None) -> str | None:
        return url if url is None or "://" in url else str(Path(url).expanduser().resolve())

    @field_validator("public_url")
    @classmethod
    def _without_last_slash(cls, url: str | None) -> str | None:
        return url and url.rstrip("/")

    @classmethod
    def load(cls) -> Self:
        try:
            return cls(_secrets_dir=CONTAINER_SECRETS if CONTAINER_SECRETS.is_dir() else None)
        except ValidationError as error:
            name, _, problem = explain(error).partition(":")
            raise SegueError(f"SEGUE_{name.upper()}:{problem}") from None

    @property
    def instance_file(self) -> Path:
        return self.home / "instance.json"

    def instance(self) -> Instance:
        if not self.instance_file.exists():
            raise Unavailable(
                f"There is no Segue instance in {self.home}. Start one with `segue up --detach`, "
                "or name your servers in SEGUE_KAFKA_SERVERS and SEGUE_REDIS_URL."
            )
        return Instance.model_validate_json(self.instance_file.read_bytes())

    @property
    def kafka(self) -> str:
        return self.kafka_servers or self.instance().kafka_servers

    @property
    def redis(self) -> str:
        return self.redis_url or self.instance().redis_url

    @property
    def kafka_security(self) -> Security:
        """It comes from where the address does, so that no other server is sent a password."""
        return self if self.kafka_servers else self.instance()

    @property
    def redis_security(self) -> Security:
        return self if self.redis_url else self.instance()

    @property
    def http(self) -> str | None:
        """Where callers find the gateway. None where it runs elsewhere, and nothing says where."""
        if self.instance_file.exists():
            return self.instance().http
        return self.http_url(self.http_port) if self.http_port else self.public_url

    def http_url(self, port: int) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.http_host, self.http_host)
        return self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{port}"

    @property
    def models(self) -> str:
        return f"{self.as_last_started().models_url or self.home / 'models'}/{self.namespace}"

    def as_last_started(self) -> Self:
        """With the external servers and models of the last `segue up`, unless others are named."""
        if not self.instance_file.exists():
            return self
        last = self.instance()
        kept = {"models_url": self.models_url or last.models_url}
        for server, address in (("kafka", "kafka_servers"), ("redis", "redis_url")):
            if not getattr(self, address) and server not in last.servers:
                fields = [address, *(it for it in Security.model_fields if it.startswith(server))]
                kept |= {field: getattr(last, field) for field in fields}
        return self.model_copy(update=kept)


def _has_address(url: str) -> bool:
    """Python's own complaint would quote a part of the password."""
    try:
        parts = urlsplit(url)
        return bool(parts.hostname) and parts.port != 0 and "@" not in "".join(parts[2:])
    except ValueError:
        return False
