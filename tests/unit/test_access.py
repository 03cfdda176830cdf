import pytest

from segue.contracts.requests import Recommend, Request
from segue.store.accounts import Account
from segue_gateway.access import require_allowed
from segue_gateway.rates import RateLimiter
from segue_gateway.refusals import Forbidden

ANA = Account(user="ana", operator=False, issued=0, token_hash="", session_hashes=[])


class NewRequest(Request):
    user: str


class WiderRecommend(Recommend):
    friend: str


@pytest.mark.parametrize(
    "message", [NewRequest(type="new", user="ana"), WiderRecommend(user="ana", friend="bo")]
)
def test_a_new_kind_of_message_is_the_operators(message):
    require_allowed(ANA.model_copy(update={"operator": True}), message)
    with pytest.raises(Forbidden):
        require_allowed(ANA, message)


def test_an_allowance_is_each_callers_own_and_is_renewed():
    limiter = RateLimiter(2)
    assert [limiter.take("ana", now).remaining for now in (100, 105, 109.5)] == [1, 0, -1]
    assert limiter.take(None, 109.5) == (2, 1, 1, 110)
    assert limiter.take("ana", 110) == (2, 1, 10, 120)
