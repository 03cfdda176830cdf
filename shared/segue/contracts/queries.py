"""Every request that the recommender answers."""

from typing import Annotated

from pydantic import Field, TypeAdapter

from segue.contracts.playlists import MakePlaylist, ShowProgrammes
from segue.contracts.portrait import ShowPortrait
from segue.contracts.requests import Recommend, ShowHistory, ShowPreferences

Query = Recommend | ShowHistory | ShowPortrait | ShowPreferences | MakePlaylist | ShowProgrammes
QUERY: TypeAdapter[Query] = TypeAdapter(Annotated[Query, Field(discriminator="type")])
