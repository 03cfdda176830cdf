import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fuzz.mutation import mutated
from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_the_property_holds_for_samples_and_their_mutations(name):
    check, samples, examples = TARGETS[name]
    for sample in samples:
        check(sample)

    @settings(max_examples=examples)
    @given(st.sampled_from(samples), st.integers(1, 4), st.randoms(use_true_random=True))
    def holds(data, changes, rng):
        for _ in range(changes):
            data = mutated(data, rng)
        check(data)

    holds()
