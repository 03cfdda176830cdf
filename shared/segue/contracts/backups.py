"""What a backup says about itself."""

from datetime import datetime

from pydantic import BaseModel, Field


class Checkpoint(BaseModel):
    """The services had finished all that lies before these offsets."""

    time: datetime
    cluster: str
    offsets: list[tuple[str, int, int]]  # topic, partition, offset


class Manifest(BaseModel):
    format: int = Field(ge=1)
    buckets: int = Field(ge=1)
    checkpoint: Checkpoint
    listens: int
    users: int
    model: str | None
