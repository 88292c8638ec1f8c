"""Every cell of the tables in docs/frameworks.md is what really happens."""

import numpy as np
import pytest
from support import outcomes, samples
from support.frameworks import FRAMEWORKS
from support.manual import table
from support.process import run

INTO_RUST = table("Into Rust")
FROM_TENSOR = table("From a `Tensor`")
FROM_WRAPPER = table("From a wrapper")
DTYPES = table("Dtypes")
NUMPY_ADDS_DTYPES = np.lib.NumpyVersion(np.__version__) >= "2.5.0"

every_layout = pytest.mark.parametrize("layout", outcomes.LAYOUTS)
every_dtype = pytest.mark.parametrize("dtype", samples.DTYPES)


def test_the_tables_have_the_rows_and_columns_that_are_tested():
    titles = {framework.title for framework in FRAMEWORKS.values()}
    wrappers = {
        f"{framework.wrapper}<T>"
        for framework in FRAMEWORKS.values()
        if framework.wrapper
    }
    assert set(INTO_RUST) == set(FROM_TENSOR) == set(DTYPES["bool"]) == titles
    assert set(FROM_WRAPPER) == wrappers
    assert set(DTYPES) == set(samples.DTYPES)
    assert set(FROM_TENSOR["JAX"]) == {"call", *outcomes.LAYOUTS}
    assert set(FROM_WRAPPER["Jax<T>"]) == set(outcomes.LAYOUTS)


def test_into_rust(framework):
    row = INTO_RUST[framework.title]
    assert outcomes.dtype_into_rust(framework, "float32") == row["to read"]
    assert outcomes.mutable_into_rust(framework) == row["to write"]


@every_layout
def test_from_a_tensor(framework, name, layout):
    expected = FROM_TENSOR[framework.title][layout]
    if expected != "aborts":
        assert outcomes.layout_out_of_rust(framework, layout) == expected
        return
    result = run(f"""
        from support import frameworks, outcomes
        framework = frameworks.FRAMEWORKS[{name!r}]()
        print("ready", flush=True)
        outcomes.layout_out_of_rust(framework, {layout!r})
    """)
    assert (result.stdout, result.returncode) == ("ready\n", -6)


@every_layout
def test_from_a_wrapper(framework, wrapper, layout):
    expected = FROM_WRAPPER[f"{wrapper}<T>"][layout]
    assert outcomes.layout_out_of_rust(framework, layout, wrapper) == expected


def expected_outcomes(framework, dtype, wrapper=None):
    into, taken = (
        INTO_RUST[framework.title]["to read"],
        FROM_TENSOR[framework.title]["contiguous"],
    )
    return {
        "both": (into, taken),
        "ml_dtypes": (into, taken if wrapper or NUMPY_ADDS_DTYPES else "refused"),
        "in": (into, "refused"),
        "in, narrowed": (into, "narrowed"),
        "narrowed": ("refused", "narrowed"),
        "as uint1": ("as uint1", "refused"),
        "": ("refused", "refused"),
    }[DTYPES[dtype][framework.title]]


@every_dtype
def test_a_dtype_both_ways(framework, dtype):
    into = outcomes.dtype_into_rust(framework, dtype)
    assert (into, outcomes.dtype_out_of_rust(framework, dtype)) == expected_outcomes(
        framework, dtype
    )


@every_dtype
def test_a_dtype_in_a_wrapper(framework, wrapper, dtype):
    _, expected = expected_outcomes(framework, dtype, wrapper)
    if (wrapper, dtype) == ("Torch", "float4_e2m1fn"):
        # As the note under the table says. test_float4.py compares the values.
        expected = "narrowed"
    assert outcomes.dtype_out_of_rust(framework, dtype, wrapper) == expected
