"""Guard the clusterer of a scikit-learn pipeline, so that a change to it cannot pass unseen.

pytest examples/test_pipeline.py -rx
"""

import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import make_blobs
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from clusterproof.verify.testing import assert_axioms, for_each_axiom


@pytest.fixture
def pipeline():
    """Import the one that you ship instead."""
    return make_pipeline(StandardScaler(), AgglomerativeClustering(n_clusters=3))


@pytest.fixture
def customers():
    """Stands for a sample of your data. The path of a CSV file would do as well."""
    return make_blobs(60, centers=3, cluster_std=0.6, random_state=0)[0]


@for_each_axiom(
    "determinism",
    "scale-invariance",
    "duplicates-together",
    "k-richness",
    "refinement-confined",
    expected_failures={
        "permutation-invariance": "Ward's linkage breaks ties by row order",
        "consistency": "Ward's linkage is not consistent, with or without the scaler",
    },
)
def test_on_small_inputs(pipeline, axiom):
    assert_axioms(pipeline, axiom, points=5, examples=30)


# Our data has no ties, so here the order of the rows must not matter.
@for_each_axiom(
    "determinism",
    "scale-invariance",
    "permutation-invariance",
    expected_failures={"locality": "the scaler is fitted again to the rows that are kept"},
)
def test_on_our_data(pipeline, customers, axiom):
    assert_axioms(pipeline, axiom, data=customers, examples=30)
