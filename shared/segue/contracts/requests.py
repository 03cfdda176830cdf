"""What callers ask."""

from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, ConfigDict, Field, TypeAdapter, model_validator

from segue.contracts.fields import Message, Name

DEFAULT_DEADLINE = 30
MAX_COUNT = 500

RegionVariant = Literal["mean_vector", "mean_end"]


class Song(Message):
    artist: Name
    track: Name


class Request(Message):
    # A misspelt option must not be taken for an obeyed one.
    model_config = ConfigDict(extra="forbid")

    type: str
    deadline: AwareDatetime | None = None


class Recommend(Request):
    type: Literal["recommend"] = "recommend"
    user: Name | None = None
    like: list[Name | Song] = Field([], max_length=100)
    count: int = Field(20, ge=1, le=MAX_COUNT, strict=True)
    strategy: Literal["transition"] = "transition"
    region: RegionVariant = "mean_end"

    @model_validator(mode="after")
    def _has_a_start(self) -> Self:
        if self.user is None and not self.like:
            raise ValueError("name a `user`, or some songs in `like`")
        return self


class ShowHistory(Request):
    type: Literal["history"] = "history"
    user: Name


class Train(Request):
    type: Literal["train"] = "train"
    only_if_due: bool = False


Query = Recommend | ShowHistory
QUERY: TypeAdapter[Query] = TypeAdapter(Annotated[Query, Field(discriminator="type")])
TRAIN = TypeAdapter(Train)
