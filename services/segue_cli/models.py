"""`segue model`: the models that an instance keeps, and their way from one instance to another."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lightgbm.basic import LightGBMError

from segue.contracts.replies import Trained
from segue.errors import NoModel, SegueError, Unavailable
from segue.settings import Settings
from segue.store.archives import read_archive, write_archive
from segue.store.files import DAMAGE
from segue.store.models import version_name
from segue.store.store import Store
from segue.training.model import SharedModel
from segue_cli.reports import KeptModel, KeptModels
from segue_cli.training import use_model


async def list_models(settings: Settings) -> KeptModels:
    async with Store.open(settings) as store:
        serving, models = await store.models.serving(), []
        for name in store.files.names():
            models.append(KeptModel(model=name, serves=name == serving.model, card=None))
            with suppress(Unavailable):
                models[-1].card = store.files.card(name)
    return KeptModels(models=models)


async def export_model(settings: Settings, path: Path) -> str:
    """Returns the name of the model."""
    async with Store.open(settings) as store:
        if not (name := (await store.models.serving()).model):
            raise NoModel
        model = store.files.shared(name)
    with path.open("wb") as file:
        write_archive(file, model=model)
    return name


async def import_model(settings: Settings, path: Path) -> Trained:
    with path.open("rb") as file:
        try:
            model = read_archive(file, "model", SharedModel)
            model.check()
        except (*DAMAGE, IndexError, TypeError, MemoryError, LightGBMError) as error:
            cause = str(error).splitlines()[0].strip("'")
            raise SegueError(
                f"{path} is not a whole file from `segue model export` ({cause})."
            ) from None
    card = model.card.model_copy(update={"imported": True, "held_back": None})
    async with Store.open(settings) as store:
        name = version_name(await store.next_number())
        store.files.save_shared(name, replace(model, card=card))
    return await use_model(settings, name)
