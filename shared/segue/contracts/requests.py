"""What callers ask."""

from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, ConfigDict, Field, TypeAdapter, model_validator

from segue.contracts.fields import Message, Name, UnixTime
from segue.contracts.models import ModelName
from segue.contracts.music import Music
from segue.contracts.music import Song as Song

DEFAULT_DEADLINE = 30
MAX_COUNT = 500

RegionVariant = Literal["mean_vector", "mean_end", "fitted"]
DEFAULT_REGION: RegionVariant = "fitted"
Strategy = Literal[
    "discover",
    "transition",
    "familiar",
    "similar_songs",
    "similar_artists",
    "tags",
    "hybrid",
    "chart",
]
DEFAULT_STRATEGY: Strategy = "discover"
Days = Annotated[int, Field(ge=1, le=36_500, strict=True)]


class Request(Message):
    # A misspelt option must not be taken for an obeyed one.
    model_config = ConfigDict(extra="forbid")

    type: str
    deadline: AwareDatetime | None = None


class Options(Request):
    """What the listener's taste is judged by, and what an answer may hold."""

    like: list[Music] = Field([], max_length=100)
    history_days: Days | None = None
    history_until: UnixTime | None = None
    exclude: list[Music] = Field([], max_length=5000)
    not_shown_days: Days | None = None
    tags: list[Name] = Field([], max_length=10)
    library: Literal["any", "only", "never"] = "any"


class Recommend(Options):
    type: Literal["recommend"] = "recommend"
    user: Name | None = None
    count: int = Field(20, ge=1, le=MAX_COUNT, strict=True)
    strategy: Strategy = DEFAULT_STRATEGY
    fallback: Literal["chart"] | None = None
    adventure: float | None = Field(None, ge=0, le=1)
    region: RegionVariant = DEFAULT_REGION
    avoid_holes: bool = False

    @model_validator(mode="after")
    def _has_a_start(self) -> Self:
        if self.tags and not (self.user or self.like or "strategy" in self.model_fields_set):
            self.strategy = "tags"
        if not (self.user or self.like or self.fallback or self.is_impersonal):
            raise ValueError("name a `user`, some songs in `like`, or `tags`")
        if self.adventure and self.strategy not in ("discover", "hybrid", "transition"):
            raise ValueError(f"the strategy {self.strategy} has no `adventure`")
        return self

    @property
    def is_impersonal(self) -> bool:
        """True where the strategy can do without anybody's taste."""
        return self.strategy == "chart" or (self.strategy == "tags" and bool(self.tags))


class ShowHistory(Request):
    type: Literal["history"] = "history"
    user: Name


class ShowPreferences(Request):
    type: Literal["preferences"] = "preferences"
    user: Name
    count: int = Field(1000, ge=1, le=1000, strict=True)
    offset: int = Field(0, ge=0, strict=True)


class Train(Request):
    type: Literal["train"] = "train"
    only_if_due: bool = False


class UseModel(Request):
    type: Literal["use_model"] = "use_model"
    model: ModelName


Order = Train | UseModel
ORDER: TypeAdapter[Order] = TypeAdapter(Annotated[Order, Field(discriminator="type")])
