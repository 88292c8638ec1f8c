"""`Jax<T>` with the real JAX, whose CPU stands in for the GPU. The GPU tests have the real one."""

import dlpack_devices as rust
import jax
import jax.dlpack
import numpy as np
import pytest
from peers import CUDA, READ_ONLY, Producer, consume


@pytest.fixture
def memory(monkeypatch):
    """Four floats that JAX will share when it is given a CUDA tensor at their address."""
    block = np.zeros(32, np.float32)
    memory = block[-block.ctypes.data % 64 // 4 :][:4]
    memory[:] = [1, 2, 3, 4]
    on_cpu = jax.dlpack.from_dlpack

    def on_gpu(tensor):
        assert consume(tensor, stream=1).data == memory.ctypes.data
        return on_cpu(memory, copy=False)

    monkeypatch.setattr(jax.dlpack, "from_dlpack", on_gpu)
    return memory


@pytest.mark.parametrize("flags", [0, READ_ONLY])
def test_only_writable_device_memory_is_shared(memory, flags):
    array = rust.to_jax(Producer(CUDA, memory.ctypes.data, flags=flags))
    assert (array.unsafe_buffer_pointer() == memory.ctypes.data) == (flags == 0)
    assert array.tolist() == [1, 2, 3, 4]


def test_the_copy_is_made_at_once_inside_jit(memory):
    producer = Producer(CUDA, memory.ctypes.data, flags=READ_ONLY)

    @jax.jit
    def shift(x):
        array = rust.to_jax(producer)
        assert array.unsafe_buffer_pointer() != memory.ctypes.data
        return x + array

    assert shift(10.0).tolist() == [11, 12, 13, 14]
