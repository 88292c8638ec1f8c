"""A function over device slices from C and from TVM FFI, against the mock driver.

The mock runs a kernel only once something waits for its stream, so a wrong stream gives old values.
"""

import ctypes as c

import dlpack_devices as rust
import pytest
import tvm_ffi
from peers import CUDA, Managed, Producer


def from_c(x, out, stream):
    call = c.CDLL(rust.__file__).devices_add_on_stream
    call.argtypes = (c.c_void_p, c.c_double, c.c_int64, c.c_void_p, c.c_void_p)
    x, out = x.lend(), out.lend()
    assert call(x + Managed.data.offset, 10, 0, out + Managed.data.offset, stream) == 0
    for address in (x, out):
        Managed.from_address(address).deleter(address)


def from_tvm(x, out, stream):
    module = tvm_ffi.load_module(rust.__file__)
    x, out = (tvm_ffi.from_dlpack(array.__dlpack__()) for array in (x, out))
    with tvm_ffi.use_raw_stream(tvm_ffi.device("cuda:0"), stream):
        module.add_on_stream(x, 10, None, out)


@pytest.mark.parametrize("host", [from_c, from_tvm])
def test_it_runs_on_the_hosts_stream(host, worker, other_worker, driver_log):
    x, out = worker.upload([1.0, 2.0, 3.0, 4.0]), worker.upload([9.0] * 4)
    assert worker.download(out) == [9.0] * 4
    lent = [Producer(CUDA, rust.see(memory).address) for memory in (x, out)]
    driver_log()
    host(*lent, other_worker.stream)
    assert driver_log() == []
    assert worker.download(out) == [9.0] * 4, "it was not zeroed, and has not run yet"
    assert other_worker.download(lent[1]) == [11.0, 12.0, 13.0, 14.0]
