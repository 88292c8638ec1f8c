"""Makes a PyTorch operator of a `#[dlpack_function]`, from its `Description`."""

import json
import math
import re
import threading

import torch
from torch.autograd import forward_ad

# Dynamo takes one substitute for each function, and raises at a second.
OPERATORS = {}
LOCK = threading.RLock()


def required(function):
    """The names with no default. `inspect` fails on a name such as `lambda`."""
    text = re.sub(r"""(["'])(\\.|(?!\1).)*\1""", "_", function.__text_signature__ or "")
    return re.findall(r"[( ](\w+)(?=[,)])", text)


def register(function, description):
    with LOCK:
        if function not in OPERATORS:
            OPERATORS[function] = define(function, description)
        return OPERATORS[function]


def define(function, description):
    """Gives the operator, and what the function calls after it has refused a tensor."""
    parameters, outputs = description.parameters(), description.outputs()
    names = [name for name, _, _ in parameters]
    tensors = [name for name, kind, _ in parameters if kind.startswith("Tensor")]
    written = [name for name, kind, _ in parameters if "!" in kind]
    defaults = {name: default[0] for name, _, default in parameters if default}
    title, returned = description.name(), [name for name, *_ in outputs]

    # The dispatcher leaves out the last arguments if they equal their defaults.
    def by_name(args, kwargs):
        return {**defaults, **dict(zip(names, args)), **kwargs}

    def allocate(arguments):
        given = [arguments[name] for name in tensors]
        devices = [x.device for x in given if x is not None]
        device = next((own for own in devices if own.type != "cpu"), None)
        outlines = description.infer([arguments[name] for name in names], agree)
        return [
            empty(dtype, shape, is_on_host, last_axes, device)
            for (dtype, shape), (_, is_on_host, last_axes, _) in zip(outlines, outputs)
        ]

    def fake(*args, **kwargs):
        return as_result(allocate(by_name(args, kwargs)))

    # PyTorch allocates the outputs, since it cannot resize memory that Rust owns.
    def kernel(*args, **kwargs):
        arguments = by_name(args, kwargs)
        for name in tensors:
            if arguments[name] is not None and arguments[name].requires_grad:
                arguments[name] = arguments[name].detach()
        results = allocate(arguments)
        for result, (*_, is_read_early) in zip(results, outputs):
            if is_read_early and result.is_cpu:
                result.zero_()
        return function(**arguments, **dict(zip(returned, results)))

    def batched(info, axes, *args):
        arguments, axes = by_name(args, {}), dict(zip(names, axes))
        axes = {name: axes[name] for name in tensors if axes.get(name) is not None}
        if written:
            check_no_gradient(title, tensors, arguments)
        for name in written:
            if name not in axes and arguments[name] is not None:
                raise ValueError(
                    f"cannot call {title}: `{name}` is written, but `vmap` does not map"
                    " over it: give each row a tensor of its own"
                )
        results = [
            run_row(overload, names, written, arguments, axes, row)
            for row in range(info.batch_size)
        ]
        if results:
            stacks = [torch.stack(rows) for rows in zip(*results)]
        else:
            row = {name: empty_row(arguments[name], axes[name]) for name in axes}
            stacks = [y.new_empty(0, *y.shape) for y in allocate({**arguments, **row})]
        return as_result(stacks), as_result([0] * len(stacks))

    # Dynamo traces this in the function's place.
    def traced(*args, **kwargs):
        arguments = by_name(args, kwargs)
        check_traced(title, names, returned, args, kwargs, arguments)
        if is_forward_mode():
            raise BufferError(
                f"cannot call {title}: a PyTorch operator would lose a tangent:"
                " call it outside forward-mode autograd"
            )
        if written:
            check_no_gradient(title, tensors, arguments)
        return overload(*[arguments[name] for name in names])

    def divert(values, passed):
        arguments = dict(zip(names, values))
        if not needs_operator([arguments[name] for name in tensors]):
            return NotImplemented
        given = {name: y for name, y in zip(returned, passed) if y is not None}
        return traced(**arguments, **given)

    space, name = free_name(function, title)
    kernel.__name__, kernel.__doc__ = title, function.__doc__
    operator = torch.library.custom_op(
        f"{space}::{name}",
        kernel,
        mutates_args=written,
        schema=schema(parameters, len(outputs)),
    )
    overload = getattr(getattr(torch.ops, space), name).default
    operator.register_fake(fake)
    operator.register_vmap(batched)
    torch.compiler.substitute_in_graph(function, skip_signature_check=True)(traced)
    return operator, divert


def free_name(function, title):
    """`custom_op` would replace another operator in silence."""
    space, name = identifier(function.__module__ or "dlpack"), identifier(title)
    if hasattr(getattr(torch.ops, space), name):
        raise ValueError(
            f"PyTorch already has an operator `{space}::{name}`:"
            " give the function or its module another name"
        )
    return space, name


def identifier(name):
    return re.sub(r"\W", "_", name, flags=re.ASCII)


def schema(parameters, outputs):
    """No tensor may be keyword-only, so only the last parameters have their defaults."""
    entries, is_last = [], True
    for name, kind, default in reversed(parameters):
        text = literal(default[0]) if default else None
        is_last = is_last and text is not None
        entries.append(f"{kind} {name}={text}" if is_last else f"{kind} {name}")
    result = "Tensor" if outputs == 1 else f"({', '.join(['Tensor'] * outputs)})"
    return f"({', '.join(reversed(entries))}) -> {result}"


def literal(value):
    """The value as a schema spells it, if one can."""
    if isinstance(value, str):
        return json.dumps(value) if value.isascii() and value.isprintable() else None
    if isinstance(value, float):
        # The dispatcher would take -0.0 for a default of 0.0, and leave it out.
        return repr(value) if math.isfinite(value) and value != 0 else None
    return None if isinstance(value, int) and value >= 2**63 else repr(value)


def as_result(outputs):
    return outputs[0] if len(outputs) == 1 else tuple(outputs) or None


def agree(size, other):
    """A size that depends on data is not known yet, so it is asserted for the run."""
    try:
        return bool(size == other)
    except torch.fx.experimental.symbolic_shapes.GuardOnDataDependentSymNode:
        torch._check(size == other)
        return True


def empty(dtype, shape, is_on_host, last_axes, device):
    """It is column-major in all but the `last_axes`, unless that is `None`."""
    if device is None or (is_on_host and device.type != "meta"):
        device = "cpu"
    options = {"dtype": getattr(torch, dtype), "device": device}
    if last_axes is None:
        return torch.empty(shape, **options)
    first = len(shape) - last_axes
    order = [*reversed(range(first)), *range(first, len(shape))]
    return torch.empty_permuted(shape, order, **options)


def run_row(overload, names, written, arguments, axes, row):
    """One call under `vmap`. A row of any axis but the first has gaps, so it is copied."""
    views = {name: arguments[name].select(axis, row) for name, axis in axes.items()}
    copies = {name: views[name].clone() for name, axis in axes.items() if axis != 0}
    arguments = {**arguments, **views, **copies}
    result = overload(*[arguments[name] for name in names])
    for name in written:
        if name in copies:
            views[name].copy_(copies[name])
    return (result,) if isinstance(result, torch.Tensor) else result or ()


def empty_row(x, axis):
    return x.new_empty(x.shape[:axis] + x.shape[axis + 1 :])


def check_traced(title, names, returned, args, kwargs, arguments):
    for name in kwargs:
        if name in returned and kwargs[name] is not None:
            raise TypeError(
                f"cannot call {title}: a PyTorch operator allocates `{name}` by itself:"
                " leave it out, and use the result"
            )
        if name not in names + returned or name in names[: len(args)]:
            raise TypeError(f"{title}() got an unexpected keyword argument '{name}'")
    if len(args) > len(names):
        raise TypeError(f"{title}() takes {len(names)} arguments, got {len(args)}")
    for name in names:
        if name not in arguments:
            raise TypeError(f"{title}() is missing the argument '{name}'")


def check_no_gradient(title, tensors, arguments):
    """PyTorch takes no formula for an operator that writes, and would lose the gradient."""
    for name in tensors:
        x = arguments[name]
        if x is not None and x.requires_grad and torch.is_grad_enabled():
            raise BufferError(
                f"cannot call {title}: `{name}` requires grad, and autograd cannot follow"
                " a function that writes in place: call it under `torch.no_grad()`"
            )


def advise(error, tensors):
    """For a function that has no operator yet. Python has notes from 3.11."""
    if needs_operator(tensors) and hasattr(error, "add_note"):
        error.add_note(
            "for PyTorch to trace this function or give it a gradient,"
            " first pass it to the `torch_op` of its module"
        )


def is_forward_mode():
    return forward_ad._current_level >= 0


def needs_operator(tensors):
    """An operator would drop a tangent in silence, so forward mode stays refused."""
    given = [x for x in tensors if x is not None]
    # A subclass may allow nothing but its export.
    with torch._C.DisableTorchFunctionSubclass():
        return (
            not is_forward_mode()
            and all(isinstance(x, torch.Tensor) for x in given)
            and any(map(is_for_operator, given))
        )


def is_for_operator(x):
    return (
        (x.requires_grad and torch.is_grad_enabled())
        or x.is_meta
        or torch._subclasses.fake_tensor.is_fake(x)
        or torch._C._functorch.is_functorch_wrapped_tensor(x)
    )
