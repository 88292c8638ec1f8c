"""What only JAX does."""

import gc
import re

import jax
import numpy as np
import probe
import pytest
import torch
from support.counting import owned
from support.process import exits_cleanly


@pytest.mark.parametrize("dtype", ["int64", "uint64", "float64", "complex128"])
def test_the_wrapper_refuses_what_jax_would_narrow(dtype):
    with jax.enable_x64(False):
        for to in ("Jax", jax.numpy.zeros(1)):
            with pytest.raises(TypeError, match=f"{dtype}.*jax_enable_x64"):
                owned(np.ones(2, dtype), to=to)


def test_a_bare_tensor_is_narrowed():
    with jax.enable_x64(False):
        array = jax.numpy.from_dlpack(owned(np.int64([2**40 + 1]))[0])
    assert (array.dtype, array.tolist()) == (np.int32, [1])


def test_wrappers_nest_in_tuples_dicts_and_lists():
    features, extras, (count,) = probe.nested()
    assert (type(features), features.tolist()) == (torch.Tensor, [0.5, 1.5])
    assert (type(extras["labels"]), extras["labels"].tolist()) == (np.ndarray, [7, 8])
    assert isinstance(count, jax.Array)
    assert count.tolist() == [9]


def test_a_deleted_array_raises_its_own_error():
    x = jax.numpy.ones(3)
    x.delete()
    with pytest.raises(RuntimeError, match="deleted"):
        probe.describe(x)


@pytest.mark.parametrize("kind", ["class", "float32", "bfloat16"])
def test_each_remedy_for_read_only_data_works(kind):
    if kind == "class":
        x = probe.Grid([1, 2, 3, 4])
    else:
        data = np.array([1, 2, 3, 4], jax.numpy.dtype(kind)).tobytes()
        x, _ = probe.export(data, kind, ((2, 2), (2, 1), 0), read_only=True)
    with pytest.raises(BufferError, match="read-only") as raised:
        jax.numpy.from_dlpack(x)
    _, as_array, as_capsule = re.findall("`(.*?)`", str(raised.value))
    names = {"jax": jax, "numpy": np, "x": x}

    array = eval(as_array, names)
    assert isinstance(array, jax.Array)
    assert array.tolist() == [[1, 2], [3, 4]]
    assert torch.from_dlpack(eval(as_capsule, names)).tolist() == [[1, 2], [3, 4]]


def test_like_shares_on_the_arguments_device():
    exits_cleanly("""
        import jax, numpy as np, probe
        from support.counting import owned, ramp

        jax.config.update("jax_num_cpu_devices", 2)
        for device in jax.devices("cpu"):
            x = jax.device_put(ramp(2, 3), device)
            result, address = owned(ramp(2, 3), to=x)
            assert (result.device, result.unsafe_buffer_pointer()) == (device, address)
            assert (x + result).tolist() == (2 * ramp(2, 3)).tolist()
            assert probe.give(x, x).unsafe_buffer_pointer() == x.unsafe_buffer_pointer()
            copied = probe.give(ramp(2, 3)[::-1], x)
            assert (copied.device, copied.tolist()) == (device, ramp(2, 3)[::-1].tolist())

        # This has no one device.
        mesh = jax.sharding.Mesh(jax.devices("cpu"), "rows")
        split = jax.device_put(x, jax.NamedSharding(mesh, jax.P("rows")))
        assert owned(ramp(2), to=split)[0].device == jax.devices("cpu")[0]
    """)


@pytest.mark.parametrize("transform", [jax.jit, jax.vmap, jax.grad])
def test_a_tracer_has_a_note(transform):
    with pytest.raises(TypeError) as caught:
        transform(probe.floats)(jax.numpy.ones((2, 2), np.float32))
    assert sum("`jax.pure_callback`" in note for note in caught.value.__notes__) == 1


@pytest.mark.parametrize("transform", [jax.jit, jax.vmap])
def test_a_callback_gives_rust_the_values_of_a_tracer(transform):
    def negated(x):
        def call(x):
            return -np.float32(probe.floats(x)).reshape(x.shape)

        return jax.pure_callback(call, x, x, vmap_method="sequential")

    assert transform(negated)(np.ones((1, 2), np.float32)).tolist() == [[-1, -1]]


def test_a_record_names_the_member_that_it_cannot_return():
    with jax.enable_x64(False):
        with pytest.raises(TypeError, match="`rows`: expected a dtype that JAX keeps"):
            probe.record_for_jax([1])
        with pytest.raises(ValueError, match="`rows` has n = 2, but `sums` has n = 1"):
            probe.record_for_jax([1, 2])


def test_the_members_after_one_that_cannot_be_returned_are_dropped_once():
    gc.collect()
    before = probe.counts()
    with jax.enable_x64(False), pytest.raises(TypeError, match="^`parts.0.rows`: "):
        probe.record_of_wide_parts(3)
    gc.collect()
    assert probe.counts() == (before[0] + 6, before[1] + 6)
