"""The settings for TLS and SASL, which the services, the commands and the client share."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, FilePath

# Absolute, since services run in another folder than the command that starts them.
PemFile = Annotated[FilePath, AfterValidator(Path.absolute)]
KafkaProtocol = Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"]


class Security(BaseModel):
    kafka_security_protocol: KafkaProtocol | None = None
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    kafka_username: str | None = None
    kafka_password: str | None = Field(None, repr=False)
    kafka_ca_file: PemFile | None = None
    kafka_cert_file: PemFile | None = None
    kafka_key_file: PemFile | None = None

    redis_ca_file: PemFile | None = None
    redis_cert_file: PemFile | None = None
    redis_key_file: PemFile | None = None

    @property
    def kafka_protocol(self) -> KafkaProtocol:
        """A password travels without TLS only where the operator has said so."""
        if self.kafka_security_protocol:
            return self.kafka_security_protocol
        if self.kafka_username or self.kafka_password:
            return "SASL_SSL"
        return "SSL" if self.kafka_ca_file or self.kafka_cert_file else "PLAINTEXT"
