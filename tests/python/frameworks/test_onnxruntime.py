"""What only ONNX Runtime does."""

import weakref

import onnxruntime
import probe
from support.counting import ramp


def test_an_import_keeps_the_source_array_that_the_capsule_does_not():
    source = ramp(3).copy()
    watched = weakref.ref(source)
    held = probe.hold(onnxruntime.OrtValue.ortvalue_from_numpy(source))
    assert held.header().address == source.ctypes.data
    del source
    assert watched() is not None
    held.release()
    assert watched() is None
