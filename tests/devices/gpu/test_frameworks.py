"""PyTorch, CuPy and JAX on a real GPU. With a GPU, a missing framework is a failure.

The first use of a kernel or an allocator may wait for the whole device, which would hide a missing
wait. So each test of ordering runs three times, with other values each time.
"""

import importlib
import os
import sys
import threading

import dlpack_devices as rust
import pytest

SLOW_MS = 300
SLOW_CYCLES = 500_000_000
ROUNDS = (1.0, 2.0, 3.0)


@pytest.fixture(scope="module")
def torch(gpu):
    return importlib.import_module("torch")


@pytest.fixture(scope="module")
def cupy(gpu):
    return importlib.import_module("cupy")


@pytest.fixture(scope="module")
def jax(gpu):
    # It would otherwise take most of the GPU's memory from the others.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    return importlib.import_module("jax")


def test_torch_to_rust(torch, worker):
    x = torch.arange(8.0, device="cuda")[2:].reshape(2, 3)
    seen = rust.see(x)
    assert (seen.device, seen.address) == ((2, 0), x.data_ptr())
    assert worker.download(x) == [2.0, 3.0, 4.0, 5.0, 6.0, 7.0]

    back = torch.from_dlpack(rust.through(x.T))
    assert (back.data_ptr(), back.stride()) == (x.data_ptr(), (1, 3))
    with pytest.raises(BufferError, match="contiguous"):
        worker.download(x.T)
    with pytest.raises(BufferError, match="cuda:0"):
        rust.read_on_host(x[0])


def test_rust_to_torch(torch, worker):
    tensor = worker.upload([1.0, 2.0])
    x = torch.from_dlpack(tensor)
    assert (x.device.type, x.data_ptr()) == ("cuda", rust.see(tensor).address)
    del tensor
    assert x.tolist() == [1.0, 2.0]
    assert worker.add_to_torch(x, 1.0).tolist() == [2.0, 3.0]


def test_cupy_to_rust(cupy, worker):
    x = cupy.arange(8, dtype=cupy.float32)[2:].reshape(2, 3)
    seen = rust.see(x)
    assert (seen.device, seen.address) == ((2, 0), x.data.ptr)
    assert worker.download(x) == [2.0, 3.0, 4.0, 5.0, 6.0, 7.0]
    assert rust.to_cupy(x).data.ptr == x.data.ptr


def test_rust_to_cupy(cupy, worker):
    tensor = worker.upload([1.0, 2.0])
    x = cupy.from_dlpack(tensor)
    assert x.data.ptr == rust.see(tensor).address
    del tensor
    assert x.tolist() == [1.0, 2.0]
    assert worker.add_to_cupy(x, 1.0).tolist() == [2.0, 3.0]


def test_pinned_memory_is_host_memory(torch):
    assert rust.read_on_host(torch.arange(3.0).pin_memory()) == [0.0, 1.0, 2.0]


def test_cupys_managed_memory_is_read_after_a_slow_write(cupy, worker):
    out = cupy.ndarray((2,), cupy.float32, cupy.cuda.malloc_managed(8))
    for value in ROUNDS:
        worker.add_into(out, worker.upload([10.0, 20.0]), value, SLOW_MS)
        with pytest.raises(BufferError, match="synchronize"):
            rust.read_on_host(out)
        assert rust.synchronize_and_read(out) == [10.0 + value, 20.0 + value]


def test_a_torch_argument_arrives_on_its_current_stream(torch, worker):
    side = torch.cuda.Stream()
    with torch.cuda.stream(side):
        x = torch.zeros(2, device="cuda")
        has_table = hasattr(torch.Tensor, "__dlpack_c_exchange_api__")
        assert rust.see(x).stream == (side.cuda_stream if has_table else 0)
        for value in ROUNDS:
            torch.cuda._sleep(SLOW_CYCLES)
            assert worker.download(x.fill_(value)) == [value, value]

            torch.cuda._sleep(SLOW_CYCLES)
            moved = rust.through_on_stream(x.fill_(-value), worker.stream)
            assert worker.download(moved) == [-value, -value]


def test_a_cupy_argument_waits_for_its_current_stream(cupy, worker, other_worker):
    with cupy.cuda.Stream(non_blocking=True):
        for value in ROUNDS:
            slow = worker.add_to_cupy(worker.upload([10.0, 20.0]), value, SLOW_MS)
            assert other_worker.download(slow * 2) == [
                20.0 + 2 * value,
                40.0 + 2 * value,
            ]
            # Releasing it waits for the device, which must not happen in the next round.
            del slow


def test_torch_sees_a_slow_write_in_place(torch, worker):
    out, x = torch.zeros(2, device="cuda"), torch.ones(2, device="cuda")
    for value in ROUNDS:
        worker.add_into(out, x, value, SLOW_MS)
        assert out.tolist() == [1.0 + value] * 2
    with pytest.raises(BufferError, match="overlaps"):
        worker.add_into(out, out, 1.0)


def test_a_result_outlives_the_work_that_torch_queued_on_it(torch, worker):
    for stream in (torch.cuda.default_stream(), torch.cuda.Stream()):
        with torch.cuda.stream(stream):
            for value in ROUNDS:
                x = torch.from_dlpack(worker.upload([value, value]))
                torch.cuda._sleep(SLOW_CYCLES)
                doubled = x * 2
                del x
                # This may get the memory that has just been freed.
                worker.upload([-1.0, -1.0])
                assert doubled.tolist() == [2 * value] * 2


def test_torch_memory_passes_through_to_cupy_on_another_stream(torch, cupy):
    with torch.cuda.stream(torch.cuda.Stream()), cupy.cuda.Stream(non_blocking=True):
        x = torch.zeros(2, device="cuda")
        for value in ROUNDS:
            torch.cuda._sleep(SLOW_CYCLES)
            shared = rust.to_cupy(x.fill_(value))
            assert (shared.data.ptr, shared.tolist()) == (x.data_ptr(), [value, value])


def test_torch_to_rust_to_cupy_on_three_streams(torch, cupy, worker):
    was_running = []
    with torch.cuda.stream(torch.cuda.Stream()), cupy.cuda.Stream(non_blocking=True):
        x = torch.zeros(32, 32, device="cuda")
        for value in ROUNDS:
            torch.cuda._sleep(SLOW_CYCLES)
            result = worker.add_to_cupy(x.fill_(value), 10.0, SLOW_MS)
            was_running.append(not torch.cuda.ExternalStream(worker.stream).query())
            assert (result * 2).tolist() == [[2 * (value + 10.0)] * 32] * 32
            del result
    # CuPy had the result while the kernel still ran, so nothing but the streams' order made it right.
    assert any(was_running)


def test_torch_gets_pinned_memory_as_a_pinned_cpu_tensor(torch):
    x, recorder = torch.arange(4.0).pin_memory(), rust.Recorder()
    # PyTorch's own exports label it as CPU memory, so the recorder gives it the code of pinned memory.
    y = rust.to_torch(recorder.tensor(x.data_ptr(), (3, 0)))
    assert (y.device.type, y.data_ptr(), y.is_pinned()) == ("cpu", x.data_ptr(), True)
    assert y.cuda().tolist() == [0.0, 1.0, 2.0, 3.0]


@pytest.mark.parametrize("kind", ["tensor", "parameter", "subclass"])
def test_torch_serves_the_per_thread_stream(torch, worker, kind):
    class Subclass(torch.Tensor):
        def __dlpack__(self, **keywords):
            return super().__dlpack__(**keywords)

    with torch.cuda.stream(torch.cuda.Stream()):
        base = torch.zeros(2, device="cuda")
        x = {
            "tensor": base,
            "parameter": torch.nn.Parameter(base, requires_grad=False),
            "subclass": base.as_subclass(Subclass),
        }[kind]
        for value in ROUNDS:
            torch.cuda._sleep(SLOW_CYCLES)
            base.fill_(value)
            moved = rust.through_on_stream(x, 2)
            assert (rust.see(moved).stream, worker.download(moved)) == (2, [value] * 2)

            torch.cuda._sleep(SLOW_CYCLES)
            base.fill_(-value)
            assert worker.download(x) == [-value] * 2


def test_cupy_copies_read_only_memory_after_a_slow_write(cupy, worker):
    with cupy.cuda.Stream(non_blocking=True):
        for value in ROUNDS:
            slow = worker.add(worker.upload([10.0, 20.0]), value, SLOW_MS)
            copy = rust.to_cupy(rust.read_only(slow))
            assert copy.data.ptr != rust.see(slow).address
            assert copy.tolist() == [10.0 + value, 20.0 + value]


def test_jax_cannot_overwrite_read_only_memory_by_donation(jax, worker):
    tensor = worker.add(worker.upload([1.0, 2.0]), 10.0, SLOW_MS)
    array = rust.to_jax(rust.read_only(tensor))
    assert array.unsafe_buffer_pointer() != rust.see(tensor).address
    assert jax.jit(lambda x: -x, donate_argnums=0)(array).tolist() == [-11.0, -12.0]
    assert worker.download(tensor) == [11.0, 12.0]


def test_python_runs_while_a_deleter_waits_for_the_device(worker, other_worker):
    tensor = worker.add(worker.upload([1.0]), 1.0, 2000)
    tensor.__dlpack__(stream=other_worker.stream, max_version=(1, 0))
    go, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    # The other thread then runs only if this one gives up the GIL by itself.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        del tensor
        assert ran == [True]
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_the_remedy_for_read_only_memory_in_jax_works(jax, torch, worker):
    x = rust.read_only(worker.upload([1.0, 2.0]))
    with pytest.raises(BufferError, match=r"torch\.from_dlpack\(x\)\.clone\(\)"):
        jax.numpy.from_dlpack(x)
    assert jax.numpy.from_dlpack(torch.from_dlpack(x).clone()).tolist() == [1.0, 2.0]


def test_a_function_runs_on_pytorchs_current_stream(torch):
    with torch.cuda.stream(torch.cuda.Stream()):
        x = torch.zeros(2, 3, device="cuda")
        for value in ROUNDS:
            torch.cuda._sleep(SLOW_CYCLES)
            out = rust.add_on_stream(x.fill_(value), 10, SLOW_MS)
            assert (type(out), out.device) == (torch.Tensor, x.device)
            assert (out * 2).tolist() == [[2 * value + 20] * 3] * 2


def test_a_function_runs_on_cupys_current_stream(cupy):
    with cupy.cuda.Stream(non_blocking=True):
        for value in ROUNDS:
            out = rust.add_on_stream(cupy.full(2, value, "float32"), 10, SLOW_MS)
            assert type(out) is cupy.ndarray
            assert (out * 2).tolist() == [2 * value + 20] * 2


def test_a_compiled_operator_runs_on_pytorchs_current_stream(torch):
    rust.torch_op(rust.add_on_stream)
    compiled = torch.compile(
        lambda x: rust.add_on_stream(x + 1, 10, SLOW_MS) * 2,
        backend="aot_eager",
        fullgraph=True,
    )
    with torch.cuda.stream(torch.cuda.Stream()):
        x = torch.zeros(2, 3, device="cuda")
        for value in ROUNDS:
            torch.cuda._sleep(SLOW_CYCLES)
            assert compiled(x.fill_(value)).tolist() == [[2 * value + 22] * 3] * 2
