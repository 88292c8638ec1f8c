"""The exchange table against the code of its authors."""

import probe
import tvm_ffi.testing
from support.counting import owned, ramp


def test_a_tvm_ffi_function_takes_and_returns_a_tensor_through_our_table():
    tensor, address = owned(ramp(2, 3))
    result = tvm_ffi.get_global_func("testing.echo")(tensor)
    # Only the table can have told it how to make our class.
    assert type(result) is type(tensor)
    assert (probe.read(result).address, probe.floats(result)) == (
        address,
        [0, 1, 2, 3, 4, 5],
    )


def test_its_tensor_is_a_mutable_argument():
    x = ramp(3)
    probe.fill(tvm_ffi.from_dlpack(x), 4)
    assert x.tolist() == [4, 4, 4]
