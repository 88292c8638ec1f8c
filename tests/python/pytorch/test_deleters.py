"""PyTorch calls deleters with the GIL released behind PyO3's back, and from its own threads."""

from support.process import exits_cleanly

SCRIPT = """
    import sys, threading
    import numpy as np, probe, torch
    from support import routes
    from support.counting import alive, eventually, ramp, tensor

    class Kept:
        pass

    def tensors():
        return [
            tensor(3, keep=Kept(), to="Torch"),
            torch.from_dlpack(tensor(3, keep=Kept())),
            torch.from_dlpack(probe.Grid([1, 2])),
            *(
                torch.from_dlpack(probe.increment(route(np.from_dlpack(tensor(3)))))
                for route in routes.WRITABLE
            ),
            probe.give(tensor(3, to="Torch"), "Torch"),
        ]

    def report(step):
        eventually(lambda: alive() == 0)
        print(step)

    tensors()
    report("from Python")

    # Rust holds the last reference, so PyTorch's deleter calls ours inside a Rust function.
    for release in (probe.Held.release, probe.Held.release_detached, probe.Held.release_on_thread):
        for held in [probe.hold(x) for x in tensors()]:
            release(held)
    report("inside Rust")

    # Here it is a callback from Rust that drops them.
    probe.Grid([]).while_mutable(tensors)
    report("inside a callback")

    class Saving(torch.autograd.Function):
        @staticmethod
        def forward(context, x):
            context.save_for_backward(*tensors())
            return x.clone()

        @staticmethod
        def backward(context, gradient):
            tensors()
            return probe.give(probe.increment(gradient.clone()), "Torch")

    weight = torch.ones(3, requires_grad=True)
    weight.register_hook(lambda gradient: gradient * tensor(3, keep=Kept(), to="Torch"))
    (Saving.apply(weight) * tensor(3, keep=Kept(), to="Torch")).sum().backward()
    assert weight.grad.tolist() == [0, 2, 6]
    report("inside autograd")

    thread = threading.Thread(target=tensors().clear)
    thread.start()
    thread.join()
    report("on a thread")

    kept, sys.kept = tensors(), [probe.hold(x) for x in tensors()]
    graph = Saving.apply(weight)
"""


def test_exports_are_dropped_inside_pytorch_and_at_exit():
    steps = [
        "from Python",
        "inside Rust",
        "inside a callback",
        "inside autograd",
        "on a thread",
    ]
    assert exits_cleanly(SCRIPT) == steps
