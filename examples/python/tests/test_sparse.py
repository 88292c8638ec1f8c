import numpy as np
import pytest
import torch
from scipy import sparse

from dlpack_example import csr_times


def random(rows, columns):
    return sparse.random_array((rows, columns), density=0.2, format="csr", rng=0)


@pytest.mark.parametrize("shape", [(300, 200), (1, 50), (50, 1), (0, 5), (5, 0)])
@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csr_matrix])
def test_the_product_equals_scipys(kind, shape):
    matrix, x = kind(random(*shape)), np.random.default_rng(1).normal(size=shape[1])
    np.testing.assert_allclose(
        csr_times(matrix, x), matrix @ x, atol=1e-13, strict=True
    )


def test_wide_indices_and_another_frameworks_vector():
    matrix, x = random(20, 10), torch.arange(10, dtype=torch.float64)
    matrix.indices, matrix.indptr = (
        matrix.indices.astype("i8"),
        matrix.indptr.astype("i8"),
    )
    torch.testing.assert_close(csr_times(matrix, x), torch.tensor(matrix @ x.numpy()))


def test_another_format_is_refused_with_a_remedy_that_works():
    matrix, x = random(9, 9), np.arange(9.0)
    for other in (matrix.tocsc(), matrix.tocoo(), matrix.toarray()):
        with pytest.raises(TypeError, match="scipy.sparse.csr_array"):
            csr_times(other, x)
        np.testing.assert_allclose(csr_times(sparse.csr_array(other), x), matrix @ x)


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        (
            "indices",
            lambda a: a[1:],
            "`indices` has stored = 15, but `data` has stored = 16",
        ),
        ("indices", lambda a: a + 8, "no such column"),
        ("indices", lambda a: a.astype("i8") << 40, "`indices`: expected"),
        ("indptr", lambda a: a[::-1], "does not divide"),
        ("indptr", lambda a: a[1:], "does not divide"),
        ("indptr", lambda a: a[:0], r"`indptr` has rows \+ 1 = 0"),
    ],
)
def test_a_corrupt_matrix_is_refused(name, spoil, message):
    matrix = random(10, 8)
    setattr(matrix, name, spoil(getattr(matrix, name)))
    with pytest.raises(ValueError, match=message):
        csr_times(matrix, np.ones(8))


def test_a_vector_of_another_length_is_refused():
    with pytest.raises(ValueError, match="expected a vector of 8, got 10"):
        csr_times(random(10, 8), np.ones(10))
