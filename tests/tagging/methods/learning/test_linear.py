import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from tagging.methods.learning.arrays import table_of, unit_rows
from tagging.methods.learning.linear import PRESUMED_WEIGHT, RIDGE, fit_linear


def test_a_class_with_enough_examples_gets_the_weighted_ridge_regression():
    vectors = unit_rows(sparse.random_array((40, 60), density=0.15, rng=0, format="csr"))
    yes = table_of([[0]] * 10 + [[1]] * 2 + [[]] * 28, 2)
    no = table_of([[]] * 12 + [[0]] * 8 + [[]] * 20, 2)
    doubtful = table_of([[]] * 35 + [[0]] * 5, 2)
    complete = (np.arange(40) >= 20) & (np.arange(40) < 25)
    trust = [1] * 10 + [PRESUMED_WEIGHT] * 2 + [1] * 13 + [PRESUMED_WEIGHT] * 10 + [0] * 5
    wanted = Ridge(RIDGE, fit_intercept=False).fit(vectors.toarray(), np.arange(40) < 10, trust).coef_
    weights = fit_linear(vectors, yes, no, complete, doubtful).toarray()
    assert weights[0] == pytest.approx(wanted, abs=0.002)
    assert not weights[1].any()
