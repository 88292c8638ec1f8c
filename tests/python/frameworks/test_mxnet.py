"""What only MXNet does."""

import mxnet as mx
import probe
import pytest


def test_its_bool_is_refused_by_name():
    capsule = mx.nd.ones(8, dtype="float32").astype("bool").to_dlpack_for_read()
    with pytest.raises(TypeError, match="uint1"):
        probe.bools(capsule)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("function", [probe.bools, len])
def test_a_temporary_capsule_swallows_any_functions_exception(function):
    with pytest.raises(SystemError):
        function(mx.nd.ones(8).to_dlpack_for_read())
