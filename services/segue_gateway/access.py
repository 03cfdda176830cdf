"""What a listener's token reaches. A kind of message is the operator's until it is listed here."""

from segue.contracts import edits
from segue.contracts.fields import Message
from segue.contracts.playlists import DeletePlaylist, MakePlaylist, SavePlaylist, ShowProgrammes
from segue.contracts.portrait import ShowPortrait
from segue.contracts.requests import Recommend, ShowHistory, ShowPreferences
from segue.contracts.scrobbles import Scrobble
from segue.store.accounts import Account
from segue_gateway.refusals import Forbidden

# Each of these touches the data of its `user` and of nobody else.
_ABOUT_ONE_USER: set[type[Message]] = {
    Scrobble,
    ShowHistory,
    ShowPortrait,
    ShowPreferences,
    ShowProgrammes,
    edits.DeleteListen,
    edits.EraseListener,
    edits.Love,
    edits.Dislike,
    edits.Rate,
    edits.ClearRating,
    edits.Block,
    edits.Unblock,
    edits.LeaveOut,
    edits.PutBack,
    edits.Shown,
    SavePlaylist,
    DeletePlaylist,
}


def require_reach(caller: Account, user: str | None) -> None:
    """The same refusal whether or not that listener exists."""
    if not caller.operator and user != caller.user:
        raise Forbidden(f'This token reaches only the data of "{caller.user}".')


def require_allowed(caller: Account, message: Message) -> None:
    if caller.operator:
        return
    for user in _owners(message):
        require_reach(caller, user)


def _owners(message: Message) -> list[str | None]:
    """Whose data it touches. None stands for the operator."""
    # By exact type, so that a subclass inherits no permission.
    if type(message) in _ABOUT_ONE_USER:
        return [vars(message)["user"]]
    if type(message) is Recommend:
        return [message.user] if message.user else []
    if type(message) is MakePlaylist:
        return [*message.users]
    raise Forbidden("This needs an operator's token.")
