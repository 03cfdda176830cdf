"""Settings: environment variables that begin with SEGUE_."""

from pathlib import Path
from typing import ClassVar, Self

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
        return f"{self.models_url or self.home / 'models'}/{self.namespace}"
