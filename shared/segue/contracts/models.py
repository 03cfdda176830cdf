"""What is said about models."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from segue.contracts.fields import Message

ModelName = Annotated[str, Field(pattern=r"^v[0-9]{6}$")]


class Audit(Message):
    """Discovery NDCG@20 on the latest cut of the listens that a model was learned from."""

    listeners: int
    model: float
    trending: float
    # The upper end of the 95% interval of model - trending.
    best_lead: float


class ModelCard(Message):
    """What a model was learned from, and how it scored."""

    now: datetime
    listeners: int
    plays: int
    mapped_share: float
    tracks: int
    artists: int
    dimensions: int
    ranker: Literal["learned", "fixed_blend"]
    audit: Audit | None
    imported: bool = False
    # Why the trainer did not let it take over.
    held_back: str | None = None
