"""The thesis's figures for Tables 3.4 to 3.12."""

from segue.contracts.requests import RegionVariant
from segue.evaluation.thesis.report import Axis, PublishedAngles

DIMENSIONS = 10
NEIGHBOURS = (1, 3, 5, 9, 15, 19)
COHERENCES = (0.0, 0.6, 0.8)
# Table 3.5 with 15 neighbours, which the thesis gives as its result.
BEST_ANGLE, BEST_SHARE = 0.81, 0.54

_TESTS = 2600
# For each of `NEIGHBOURS`: the cases tested, the individual angle, and the region vector's.
_TABLES: dict[tuple[RegionVariant, float], tuple[str, list[int], list[float], list[float]]] = {
    ("mean_vector", 0.0): (
        "3.4",
        [286, 2600, 2600, 2600, 2600, 2600],
        [1.91, 1.12, 1.14, 1.19, 1.21, 1.20],
        [1.91, 1.05, 1.00, 1.00, 1.00, 0.97],
    ),
    ("mean_vector", 0.6): (
        "3.5",
        [311, 2459, 2151, 1716, 1412, 1307],
        [1.94, 1.11, 1.08, 1.06, 1.04, 1.07],
        [1.94, 1.05, 0.94, 0.87, 0.81, 0.82],
    ),
    ("mean_vector", 0.8): (
        "3.6",
        [300, 1750, 869, 412, 158, 110],
        [1.80, 1.01, 0.94, 0.91, 0.83],
        [1.80, 0.95, 0.83, 0.77, 0.64],
    ),
    ("mean_end", 0.0): (
        "3.7",
        [288, 2600, 2600, 2600, 2600, 2600],
        [1.89, 1.14, 1.14, 1.18, 1.20, 1.21],
        [1.85, 1.07, 1.03, 1.02, 1.01, 1.00],
    ),
    ("mean_end", 0.6): (
        "3.8",
        [279, 2455, 2167, 1734, 1429, 1291],
        [1.86, 1.11, 1.10, 1.07, 1.07, 1.06],
        [1.84, 1.06, 1.00, 0.91, 0.88, 0.86],
    ),
    ("mean_end", 0.8): (
        "3.9",
        [306, 1728, 849, 443, 191, 106],
        [1.87, 1.01, 0.95, 0.91, 0.86],
        [1.82, 0.98, 0.88, 0.79, 0.67],
    ),
}

ANGLES = {
    (variant, neighbours, least): PublishedAngles(
        table=table,
        share=tested[row] / _TESTS,
        individual=individual[row] if row < len(individual) else None,
        region=region[row] if row < len(region) else None,
    )
    for (variant, least), (table, tested, individual, region) in _TABLES.items()
    for row, neighbours in enumerate(NEIGHBOURS)
}

# Tables 3.10 and 3.11: the mean score of the ten examples, which the thesis picked by hand.
EXAMPLE_SCORES: dict[tuple[RegionVariant, int], dict[Axis, float]] = {
    ("mean_vector", 5): {"control": 3.77, "region": 0.70, "centre": 0.37},
    ("mean_vector", 10): {"control": 1.55, "region": 0.69, "centre": 0.49},
}
# Table 3.12: the control vector's score, and the region's score over the centre's.
CONES: dict[tuple[RegionVariant, int], tuple[float, float]] = {
    ("mean_vector", 5): (1.55, 3.38),
    ("mean_vector", 10): (1.98, 1.72),
}
