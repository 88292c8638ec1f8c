"""What happens when XLA runs a program."""

import concurrent.futures

import jax
import numpy as np
import probe
import pytest
import twin
from support.process import exits_cleanly
from support.xla import contents, ffi, jit, numbers, text, trace

# XLA's error, which some versions raise as a `ValueError` from a program that has run before.
FAILURE = (RuntimeError, ValueError)
# Enough work that XLA leaves a program to its own threads.
HEAVY = "jax.numpy.sin(jax.numpy.ones((64, 64)) @ (x * jax.numpy.ones((64, 64))))"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: probe.top_k(x, 3), "top_k failed: k = 3 is more than the 2 values"),
        (
            lambda x: probe.copy_or_fail(x, "exception"),
            r"failed: KeyError: 'its\\x00own'",
        ),
        (
            lambda x: probe.copy_or_fail(x, "panic"),
            "INTERNAL: copy_or_fail panicked: on purpose",
        ),
        (
            lambda x: probe.by_columns(x[None].astype("int32")),
            "`x`: .*wider than it is tall",
        ),
        (
            lambda x: probe.resize(
                x.astype("uint8")[:, None, None].repeat(3, 2), (1, 1), "\0"
            ),
            "unknown rounding",
        ),
    ],
)
def test_a_failure_is_raised_when_the_program_runs(call, message):
    x = numbers(2)
    trace(call, x)
    with pytest.raises(FAILURE, match=message):
        jit(call, x)


def test_a_call_with_no_output_is_not_dropped():
    def checked(x):
        assert probe.check_finite(x) is None
        return x + 1

    x = numbers(2)
    assert jit(checked, x).tolist() == (x + 1).tolist()
    with pytest.raises(FAILURE, match="check_finite failed: a value is not finite"):
        jit(checked, x / 0)


def test_buffers_are_shared_by_address():
    x = numbers(4)
    assert text(jit(probe.spell_tensor, x)) == f"float32 {x.unsafe_buffer_pointer()}"
    out = jit(probe.own_address, x)
    low, high = out.tolist()
    assert (high << 32 | low) == out.unsafe_buffer_pointer()


def test_every_dtype_arrives_as_itself(x64):
    x64(True)
    names = [name for name, _ in probe.xla_facts() if name.islower()]
    names = [name for name in names if hasattr(jax.numpy, name)]
    assert len(names) >= 20
    tensors = [np.zeros(2, getattr(jax.numpy, name)) for name in names]
    seen = jit(lambda *tensors: list(map(probe.spell_tensor, tensors)), *tensors)
    assert [text(words).split()[0] for words in seen] == names


def test_rust_keeps_subnormal_floats_and_xla_goes_on_flushing_them():
    def halve_twice(half, x):
        once = probe.scale_and_shift(half, x=x)
        return once, once * half

    half, tiny = np.float32([0.5]), np.float32([2.0**-130])
    by_rust, by_xla = jit(halve_twice, half, tiny)
    assert np.asarray(by_rust).tobytes() == (tiny / 2).tobytes()
    assert contents(by_xla) == contents(jit(jax.numpy.multiply, by_rust, half))


def test_an_output_starts_as_zeros():
    offsets, stale = numbers(65, dtype="int32"), jax.numpy.ones(63, bool)
    address = stale.unsafe_buffer_pointer()
    program = jax.jit(
        lambda x, _: probe.pair_sums(x)[1], donate_argnums=1, keep_unused=True
    )
    unset = program(offsets, stale)
    assert unset.unsafe_buffer_pointer() == address
    assert not np.asarray(unset).view("uint8").any()


def test_an_operand_is_claimed():
    memory = np.ones(64, "float32")
    memory = memory[-memory.ctypes.data % 64 // 4 :][:4]
    x = jax.numpy.from_dlpack(memory)
    assert x.unsafe_buffer_pointer() == memory.ctypes.data
    program = jax.jit(probe.swiglu).lower(x).compile()

    held = twin.hold_mut(memory)
    with pytest.raises(
        FAILURE, match="`x`: expected memory that Rust is not writing to"
    ):
        program(x).block_until_ready()
    held.release()
    assert contents(program(x)) == contents(probe.swiglu(x))
    twin.hold_mut(memory).release()


def by_hand(*tensors, results=("3 float32",), aliases=None, **changes):
    """Calls the target of `scale_and_shift` as tracing would not."""
    trace(lambda x: probe.scale_and_shift(x=x), numbers(3))
    name = "probe::traced::scale_and_shift"
    results = [
        jax.ShapeDtypeStruct(list(map(int, shape)), dtype)
        for *shape, dtype in map(str.split, results)
    ]
    call = ffi.ffi_call(
        name, results, input_output_aliases=aliases, has_side_effect=False
    )
    return jit(call, *tensors, **{"target": name, "operands": "x", **changes})


def test_a_call_made_by_hand_is_checked_too():
    x = numbers(3)
    assert by_hand(x)[0].tolist() == x.tolist()
    for tensors, changes, message in [
        ([x], {"aliases": {0: 0}}, "`out` is written, and shares memory with `x`"),
        ([x], {"results": ["4 float32"]}, "`out` has n = 4, but `x` has n = 3"),
        ([x], {"results": ["3 int8"]}, r"expected float32\[n\], got int8\[3\]"),
        ([x], {"results": ["3 float32"] * 2}, "one buffer for each tensor"),
        ([x, x], {}, "one buffer for each tensor"),
        ([x], {"operands": "out"}, "one buffer for each tensor"),
        ([x], {"operands": "bias"}, "expected a tensor for `x`"),
        ([x], {"operands": np.int32(1)}, "a string as the attribute `operands`"),
        ([x], {"target": "other"}, "a function of this module"),
        ([x], {"target": "probe::traced::copy_or_fail"}, "attribute `with_how`"),
    ]:
        trace(probe.copy_or_fail, x, how="")
        with pytest.raises(FAILURE, match=message):
            by_hand(*tensors, **changes)


def test_functions_of_one_name_stay_apart():
    x, functions = numbers(4), [probe.swiglu, probe.other_swiglu(), twin.other_swiglu()]
    assert {function.__name__ for function in functions} == {"swiglu"}

    def call_each(x):
        return [function(x) for function in functions]

    assert contents(jit(call_each, x)) == contents(call_each(x))
    calls = jax.make_jaxpr(call_each)(x).eqns
    assert len({call.params["target_name"] for call in calls}) == 3


def test_threads_run_programs_at_once():
    def work(x):
        heavy = eval(HEAVY)
        return probe.copy_or_fail(probe.rms_norm(heavy, heavy[0]), "attach")

    program, inputs = jax.jit(work), [np.float32(k) for k in range(64)]
    expected = [contents(work(x)) for x in inputs[:4]] * 16
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        results = list(pool.map(program, inputs[:4] * 16))
    np.testing.assert_allclose(results, [values for _, values in expected], atol=1e-3)


def test_a_process_imports_jax_only_by_itself_and_exits_while_programs_run():
    lines = exits_cleanly(f"""
        import atexit, sys, probe
        print("jax" in sys.modules)
        import jax, numpy as np

        # With no `jit`, XLA may run these below the frame of the traced call, which has the GIL.
        x = np.ones((2, 2), "float32")
        print(jax.vmap(lambda x: probe.copy_or_fail(x, "attach"))(x).tolist())

        def slow(how):
            return jax.jit(lambda x: probe.copy_or_fail({HEAVY}, how, 300)).lower(1.0).compile()

        programs = [slow("exception"), slow("")]
        running = [program(1.0) for program in programs]
        print([result.is_ready() for result in running])
    """)
    assert lines == ["False", "[[1.0, 1.0], [1.0, 1.0]]", "[False, False]"]


def test_no_instance_of_a_hand_written_function_writes_to_an_operand():
    x = jax.numpy.zeros(4, "int32")
    with pytest.raises(FAILURE, match="`x`: expected a writable tensor"):
        jax.jit(probe.trace_two_faced)(x)
        jax.effects_barrier()
    assert x.tolist() == [0] * 4
