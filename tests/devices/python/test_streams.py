"""Every row of the stream table, for CUDA and ROCm, with Rust as producer and as consumer."""

import ctypes

import dlpack_devices as rust
import pytest
from peers import (
    CPU,
    CUDA,
    CUDA_HOST,
    MANAGED,
    OPAQUE,
    ROCM,
    CurrentStream,
    Producer,
    Table,
    TableProducer,
    consume,
    consume_by_table,
    forbidden_page,
    new_capsule,
)
from peers import TABLE as TABLE_NAME

NO_WAIT, REFUSED = "no wait", "refused"
READY = 0x70
# The `stream` keyword, and the handle that must wait on CUDA and on ROCm. 0 is the legacy default.
TABLE = [
    (None, 0, 0),
    (-1, NO_WAIT, NO_WAIT),
    (0, REFUSED, 0),
    (1, 0, REFUSED),
    (2, 2, REFUSED),
    (3, 3, 3),
    (0x7F12_3456_7800, 0x7F12_3456_7800, 0x7F12_3456_7800),
    (-2, REFUSED, REFUSED),
    (1 << 64, REFUSED, REFUSED),
]
ROWS = [
    (code, number, waiter)
    for number, cuda, rocm in TABLE
    for code, waiter in [(CUDA, cuda), (MANAGED, cuda), (ROCM, rocm)]
]
HANDLES = [row for row in ROWS if isinstance(row[2], int)]
GPUS = [CUDA, MANAGED, ROCM]


@pytest.fixture
def recorder():
    return rust.Recorder()


@pytest.fixture
def make(recorder):
    def make(code, ready=READY, hooks=True):
        return recorder.tensor(forbidden_page(), (code, 0), ready, hooks)

    return make


def host_wait(code, number, ready=READY):
    """NumPy names no stream, and reads managed memory on the host."""
    return [f"host waits for {ready:#x}"] if (code, number) == (MANAGED, None) else []


@pytest.mark.parametrize(("code", "number", "waiter"), ROWS)
def test_an_export_makes_the_consumers_stream_wait(
    recorder, make, code, number, waiter
):
    tensor = make(code)
    if waiter == REFUSED:
        with pytest.raises(BufferError, match=f"expected `stream` on .* got {number}"):
            consume(tensor, stream=number)
    else:
        consume(tensor, stream=number)
    waits = [] if isinstance(waiter, str) else [f"{waiter:#x} waits for 0x70"]
    assert recorder.take() == waits + host_wait(code, number)


@pytest.mark.parametrize(("code", "number", "waiter"), HANDLES)
def test_an_export_on_the_same_stream_needs_no_hook(
    recorder, make, code, number, waiter
):
    tensors = make(code, waiter), make(code, waiter, hooks=False)
    for tensor in tensors:
        consume(tensor, stream=number)
    assert recorder.take() == host_wait(code, number, waiter)


@pytest.mark.parametrize(("code", "number", "waiter"), HANDLES)
def test_an_export_to_another_stream_needs_a_hook(make, code, number, waiter):
    tensor = make(code, hooks=False)
    with pytest.raises(BufferError, match="nothing can make it wait"):
        consume(tensor, stream=number)
    consume(tensor, stream=-1)


@pytest.mark.parametrize("code", GPUS)
def test_each_export_waits_and_a_failed_one_leaks_nothing(recorder, make, code):
    tensor = make(code)
    consume(tensor, stream=0 if code == ROCM else 1)
    tensor.__dlpack__(stream=0x80)
    with pytest.raises(BufferError, match="that stream is broken"):
        consume(tensor, stream=recorder.BROKEN_STREAM)
    with pytest.raises(TypeError):
        consume(tensor, stream="0x80")
    del tensor
    assert recorder.take() == ["0x0 waits for 0x70", "0x80 waits for 0x70", "drop"]


@pytest.mark.parametrize("code", [CPU, *OPAQUE])
def test_other_devices_have_no_stream_numbers(recorder, make, code):
    tensor = make(code, ready=0)
    consume(tensor, stream=None)
    consume(tensor, stream=-1)
    for number in (0, 1, 2, 3):
        with pytest.raises(BufferError, match="None or -1"):
            consume(tensor, stream=number)
    assert recorder.take() == []


@pytest.mark.parametrize("code", GPUS)
def test_our_exchange_table_orders_the_stream_that_it_names(recorder, make, code):
    tensor = make(code)
    _, named = consume_by_table(tensor)
    assert recorder.take() == [f"{named:#x} waits for 0x70"]
    with pytest.raises(BufferError, match="nothing can make it wait"):
        consume_by_table(make(code, hooks=False))


@pytest.mark.parametrize("code", [CPU, *GPUS])
def test_an_argument_arrives_on_the_legacy_default(code):
    producer = Producer(code)
    assert rust.see(producer).stream == 0
    # Left out, it would mean -1 to PyTorch.
    assert producer.streams == [None]


@pytest.mark.parametrize(
    ("code", "handle", "number"),
    [
        *[
            (code, *pair)
            for code in (CUDA, MANAGED)
            for pair in [(0, 1), (2, 2), (0x80, 0x80)]
        ],
        (ROCM, 0, 0),
        (ROCM, 0x80, 0x80),
    ],
)
@pytest.mark.parametrize("kind", [Producer, TableProducer])
def test_an_import_on_a_stream_passes_its_number(kind, code, handle, number):
    producer = kind(code)
    assert rust.see(rust.through_on_stream(producer, handle)).stream == handle
    assert producer.streams == [number]


def test_rocm_has_no_number_for_the_per_thread_default():
    producer = Producer(ROCM)
    with pytest.raises(BufferError, match="per-thread default"):
        rust.through_on_stream(producer, 2)
    assert producer.streams == []


@pytest.mark.parametrize("code", [CPU, CUDA_HOST])
def test_host_memory_is_ready_on_every_stream(code):
    producer = Producer(code)
    assert rust.see(rust.through_on_stream(producer, 0x80)).stream == 0
    assert producer.streams == [None]


@pytest.mark.parametrize("handle", [0, 0x70])
@pytest.mark.parametrize("code", GPUS)
def test_an_exchange_table_gives_its_current_stream(table_stream, code, handle):
    table_stream(handle)
    producer = TableProducer(code, index=1)
    assert rust.see(rust.through(producer)).stream == handle
    assert (producer.streams, TableProducer.asked_about) == ([], (code, 1))


def test_a_panic_that_a_table_passes_on_does_not_abort():
    class Panicking(TableProducer):
        table = Table.from_buffer_copy(TableProducer.table)
        table.current_stream = CurrentStream(rust.panicking_current_stream())
        __dlpack_c_exchange_api__ = new_capsule(
            ctypes.addressof(table), TABLE_NAME, None
        )

    producer = Panicking(CUDA)
    with pytest.raises(BaseException, match="on purpose") as raised:
        rust.see(producer)
    assert (raised.typename, producer.deleted) == ("PanicException", 1)


@pytest.mark.parametrize("code", GPUS)
def test_stream_and_hook_follow_the_memory_through_python(recorder, make, code):
    tensor = rust.through(rust.through(make(code)))
    assert (rust.see(tensor).stream, recorder.take()) == (READY, [])
    tensor = rust.through(rust.through_on_stream(tensor, 0x80))
    consume(tensor, stream=0x90)
    del tensor
    assert recorder.take() == ["0x80 waits for 0x70", "0x90 waits for 0x80", "drop"]


def test_adopted_rocm_memory_has_no_hook(table_stream):
    table_stream(READY)
    tensor = rust.through(TableProducer(ROCM))
    consume(tensor, stream=READY)
    with pytest.raises(BufferError, match="nothing can make it wait"):
        consume(tensor, stream=0x80)
    with pytest.raises(BufferError, match="nothing can make it wait"):
        rust.through_on_stream(Producer(ROCM).__dlpack__(), 0x80)


@pytest.mark.parametrize(
    ("code", "number", "waiter"), [row for row in HANDLES if row[0] != ROCM]
)
def test_adopted_cuda_memory_has_the_drivers_hook(
    driver_log, table_stream, code, number, waiter
):
    table_stream(READY)
    consume(rust.through(TableProducer(code)), stream=number)
    blocks = host_wait(code, number)
    assert driver_log() == [f"{waiter:#x} waits for 0x70"] + (
        blocks and [*blocks, "host waits for device 0"]
    )


def test_a_bare_cuda_capsule_moves_by_the_drivers_hook(driver_log):
    tensor = rust.through_on_stream(Producer(CUDA).__dlpack__(), 0x80)
    assert (rust.see(tensor).stream, driver_log()) == (0x80, ["0x80 waits for 0x0"])


def test_the_stream_of_a_cudarc_allocation_is_not_given_to_a_producer(
    driver_log, worker
):
    producer = Producer(CUDA)
    with pytest.raises(BufferError, match="a stream that outlives the tensor"):
        rust.through_on_stream_of(producer, worker.upload([1.0]))
    assert producer.streams == []


def test_minus_one_does_not_wait(driver_log, worker, other_worker):
    """The control for the GPU tests on the mock: with no wait, the result is not there yet."""
    result = worker.add(worker.upload([1.0, 2.0]), 10.0)
    assert other_worker.download(result.__dlpack__(stream=-1, max_version=(1, 0))) == [
        0.0,
        0.0,
    ]
    assert other_worker.download(result) == [11.0, 12.0]


@pytest.mark.parametrize("managed", [False, True])
def test_a_deleter_waits_for_the_device_without_the_gil(
    driver, driver_log, worker, other_worker, managed
):
    tensor = worker.managed(4) if managed else worker.upload([1.0] * 4)
    consume(tensor, stream=other_worker.stream)
    driver_log()
    driver.mock_set_probe(ctypes.pythonapi.PyGILState_Check)
    del tensor
    driver.mock_set_probe(None)
    log = driver_log()
    assert (log[1:3], log[-1]) == (["host waits for device 0", "probe says 0"], "free")
