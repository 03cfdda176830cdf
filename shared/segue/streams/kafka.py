"""Kafka clients with the settings that Segue's guarantees rest on."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import cached_property
from ssl import SSLContext
from typing import Any

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.conn import collect_hosts, create_conn
from aiokafka.errors import KafkaConnectionError, KafkaError
from aiokafka.helpers import create_ssl_context

from segue.errors import SegueError, Unavailable
from segue.settings import Settings

# How long a killed service's partitions wait for its successor.
SESSION_SECONDS = 6
HEARTBEAT_SECONDS = 1


class Kafka:
    def __init__(self, settings: Settings) -> None:
        self.servers = settings.kafka
        self.security = security = settings.kafka_security
        if "SASL" in security.kafka_protocol and not (
            security.kafka_username and security.kafka_password
        ):
            raise SegueError("SASL needs both SEGUE_KAFKA_USERNAME and SEGUE_KAFKA_PASSWORD.")

    @cached_property
    def tls(self) -> SSLContext | None:
        security = self.security
        if not security.kafka_protocol.endswith("SSL"):
            return None
        try:
            context: SSLContext = create_ssl_context(
                cafile=security.kafka_ca_file,
                certfile=security.kafka_cert_file,
                keyfile=security.kafka_key_file,
                password="",  # or OpenSSL would ask for one on the terminal
            )
        except OSError as error:
            raise SegueError(
                "SEGUE_KAFKA_CA_FILE, SEGUE_KAFKA_CERT_FILE and SEGUE_KAFKA_KEY_FILE must name "
                f"unencrypted PEM files: {error}"
            ) from None
        return context

    @contextmanager
    def outages(self) -> Iterator[None]:
        """Turns Kafka's errors into Unavailable."""
        try:
            yield
        except KafkaError as error:
            raise self._unavailable(type(error).__name__) from error

    @asynccontextmanager
    async def producer(self, **options: Any) -> AsyncIterator[AIOKafkaProducer]:
        producer = AIOKafkaProducer(
            bootstrap_servers=self.servers, enable_idempotence=True, **self._access | options
        )
        try:
            await self._start(producer)
            yield producer
        finally:
            await _stop(producer)

    @asynccontextmanager
    async def consumer(self, **options: Any) -> AsyncIterator[AIOKafkaConsumer]:
        consumer = AIOKafkaConsumer(
            bootstrap_servers=self.servers,
            enable_auto_commit=False,
            session_timeout_ms=SESSION_SECONDS * 1000,
            heartbeat_interval_ms=HEARTBEAT_SECONDS * 1000,
            **self._access | {"auto_offset_reset": "earliest"} | options,
        )
        try:
            await self._start(consumer)
            yield consumer
        finally:
            await _stop(consumer)

    @asynccontextmanager
    async def admin(self) -> AsyncIterator[AIOKafkaAdminClient]:
        admin = AIOKafkaAdminClient(
            bootstrap_servers=self.servers, request_timeout_ms=10_000, **self._access
        )
        try:
            await self._start(admin)
            with self.outages():
                yield admin
        finally:
            await admin.close()

    @property
    def _access(self) -> dict[str, Any]:
        return {
            "security_protocol": self.security.kafka_protocol,
            "ssl_context": self.tls,
            "sasl_mechanism": self.security.kafka_sasl_mechanism,
            "sasl_plain_username": self.security.kafka_username,
            "sasl_plain_password": self.security.kafka_password,
        }

    async def _start(self, client: Any) -> None:
        with self.outages():
            try:
                await client.start()
            except KafkaConnectionError:
                # aiokafka raises the same for a wrong password or certificate as for no broker.
                await self._knock()
                raise

    async def _knock(self) -> None:
        host, port, _ = collect_hosts(self.servers, randomize=False)[0]
        try:
            (await create_conn(host, port, request_timeout_ms=2000, **self._access)).close()
        except (OSError, KafkaError) as error:
            cause = str(error) or type(error).__name__
            raise self._unavailable(f"{self.security.kafka_protocol}: {cause}") from None

    def _unavailable(self, cause: str) -> Unavailable:
        return Unavailable(f"Kafka at {self.servers} is unavailable ({cause}).")


async def _stop(client: AIOKafkaProducer | AIOKafkaConsumer) -> None:
    # Without a broker, an idempotent producer would try to flush for ever.
    with suppress(TimeoutError):
        await asyncio.wait_for(client.stop(), 3)
