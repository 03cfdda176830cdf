import pytest

from segue.training.corpus import Corpus
from segue.training.learn import complete, learn
from tests.builders import arrivals


@pytest.fixture(scope="session")
def everybody(simulation):
    return arrivals(simulation.listens.iter_rows(named=True))


@pytest.fixture(scope="session")
def corpus(everybody):
    return Corpus.of(everybody.listens, everybody.spellings)


@pytest.fixture(scope="session")
def model(corpus):
    return complete(learn(corpus, dimensions=10), corpus)
