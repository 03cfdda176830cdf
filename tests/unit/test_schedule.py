import pytest

from segue.history.calendar import DAY
from segue.training.schedule import HOUR, Attempt, Totals, has_settled, is_due

TRAINED = Attempt(time=0, totals=Totals(listens=50_000, changes=50_000), succeeded=True)


@pytest.mark.parametrize(
    ("changes", "erasures", "age", "due"),
    [
        (0, 0, 9 * DAY, False),
        (4999, 0, HOUR, False),
        (5000, 0, 1, True),
        (1, 0, DAY, True),
        (9, 1, HOUR - 1, False),
        (9, 1, HOUR, True),
    ],
)
def test_training_is_due_after_enough_change(changes, erasures, age, due):
    assert is_due(TRAINED, Totals(changes=50_000 + changes, erasures=erasures), age) == due


def test_without_a_model_any_change_is_worth_a_try():
    failed = Attempt(time=0, totals=Totals(changes=3), succeeded=False)
    assert not is_due(None, Totals(), 0)
    assert is_due(None, Totals(changes=1), 0)
    assert not is_due(failed, Totals(changes=3), DAY)
    assert is_due(failed, Totals(changes=4), 1)


def test_training_waits_for_an_import_but_not_for_a_trickle():
    assert not has_settled(TRAINED, Totals(changes=60_000), Totals(changes=70_000))
    assert has_settled(TRAINED, Totals(changes=69_990), Totals(changes=70_000))
