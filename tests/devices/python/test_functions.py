"""A function over device slices, against the mock driver.

The mock runs a kernel only once something waits for its stream, so a wrong stream gives old values.
"""

import contextlib
import sys
from types import SimpleNamespace

import dlpack_devices as rust
import numpy as np
import pytest
from peers import CUDA, READ_ONLY, Producer, TableProducer, forbidden_page

VALUES = [1.0, 2.0, 3.0, 4.0]


def on_gpu(worker, kind, values, **options):
    """An array of a framework, over memory that is ready and that the array keeps."""
    memory = worker.upload(values)
    worker.download(memory)
    array = kind(CUDA, rust.see(memory).address, **options)
    array.memory = memory
    return array


def test_it_runs_on_the_stream_that_the_table_names(
    worker, other_worker, table_stream, driver_log
):
    x, out = (on_gpu(worker, TableProducer, values) for values in (VALUES, [9.0] * 4))
    table_stream(other_worker.stream)
    driver_log()
    assert rust.add_on_stream(x, 10, out=out) is out
    assert driver_log() == []
    assert worker.download(out.memory) == [9.0] * 4, (
        "it was not zeroed, and has not run yet"
    )
    assert other_worker.download(out) == [11.0, 12.0, 13.0, 14.0]
    assert (x.deleted, out.deleted) == (1, 2)


def test_the_others_are_made_ready_on_the_stream_of_the_first(table_stream):
    recorder = rust.Recorder()
    other = recorder.tensor(forbidden_page(), (CUDA, 0), ready=0x70)
    table_stream(0x80)
    assert rust.streams_of(TableProducer(CUDA), other) == (0x80, 0x80)
    assert recorder.take() == ["0x80 waits for 0x70"]

    unhooked = recorder.tensor(
        forbidden_page(), (CUDA, 0), ready=rust.Recorder.BROKEN_STREAM
    )
    table_stream(rust.Recorder.BROKEN_STREAM)
    with pytest.raises(BufferError, match="`b`: "):
        rust.streams_of(unhooked, other)


def test_the_stream_cannot_outlive_the_call(table_stream):
    kept = rust.Recorder().tensor(forbidden_page(), (CUDA, 0), ready=0x70)
    table_stream(0x80)
    with pytest.raises(ValueError, match="expected a stream that outlives the tensor"):
        rust.keep_stream(TableProducer(CUDA), kept)


def test_tensors_on_different_devices_are_refused():
    with pytest.raises(BufferError, match="`b` is on cuda:1, but `a` is on cuda:0"):
        rust.streams_of(Producer(CUDA), Producer(CUDA, index=1))
    with pytest.raises(BufferError, match="`b` is on cpu, but `a` is on cuda:0"):
        rust.streams_of(Producer(CUDA), np.ones(4, "float32"))
    with pytest.raises(
        BufferError, match="`x`: expected a tensor on cuda, got one on cpu"
    ):
        rust.add_on_stream(np.ones(4, "float32"), 1)


def test_an_output_may_be_neither_read_only_nor_an_input(worker):
    x = on_gpu(worker, Producer, VALUES)
    with pytest.raises(
        BufferError, match="`out` is written, and shares memory with `x`"
    ):
        rust.add_on_stream(x, 1, out=x)
    with pytest.raises(BufferError, match="`out`: expected a writable tensor"):
        rust.add_on_stream(x, 1, out=on_gpu(worker, Producer, VALUES, flags=READ_ONLY))


def test_an_output_is_allocated_by_the_callers_array_namespace(worker):
    def empty(shape, dtype, device):
        assert (shape, dtype, device) == ((4,), "its float32", "its device")
        return on_gpu(worker, Array, [9.0] * 4)

    class Array(Producer):
        device = "its device"

        def __array_namespace__(self):
            return SimpleNamespace(empty=empty, float32="its float32")

    x = on_gpu(worker, Array, VALUES)
    out = rust.add_on_stream(x, 1)
    assert (type(out), worker.download(out)) == (Array, [2.0, 3.0, 4.0, 5.0])


def test_with_no_way_to_allocate_the_output_must_be_passed(worker):
    x, out = (on_gpu(worker, Producer, VALUES) for _ in range(2))
    with pytest.raises(
        BufferError, match="`out`: .*allocate the output, and pass it by its name"
    ):
        rust.add_on_stream(x, 1)
    assert worker.download(rust.add_on_stream(x, 1, out=out)) == [2.0, 3.0, 4.0, 5.0]


def test_cupy_allocates_the_output_and_its_current_stream_is_used(
    worker, other_worker, monkeypatch
):
    ndarray = type(
        "ndarray",
        (Producer,),
        {"__module__": "cupy", "device": contextlib.nullcontext()},
    )

    def empty(shape, dtype):
        assert (shape, dtype) == ((4,), "float32")
        return on_gpu(worker, ndarray, [9.0] * 4)

    current = SimpleNamespace(ptr=other_worker.stream)
    cupy = SimpleNamespace(
        empty=empty, cuda=SimpleNamespace(get_current_stream=lambda: current)
    )
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    x = on_gpu(worker, ndarray, VALUES)
    out = rust.add_on_stream(x, 1)
    assert (type(out), worker.download(out.memory)) == (ndarray, [9.0] * 4)
    other_worker.download(other_worker.upload([0.0]))
    assert worker.download(out.memory) == [2.0, 3.0, 4.0, 5.0]
