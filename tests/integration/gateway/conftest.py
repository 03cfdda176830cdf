import pytest

from tests.integration.gateway.callers import Caller, refuse_other_hosts


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    refuse_other_hosts(monkeypatch)


@pytest.fixture
def ana(segue):
    with Caller.new(segue) as caller:
        yield caller


@pytest.fixture
def bo(segue):
    with Caller.new(segue) as caller:
        yield caller


@pytest.fixture
def operator(segue):
    with Caller.new(segue, operator=True) as caller:
        yield caller
