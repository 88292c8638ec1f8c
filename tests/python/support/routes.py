"""Each way into Rust, as a function that leaves an array only that way."""

import ctypes

import numpy as np
import probe
import twin

from . import capi


class Modern:
    """Has only `__dlpack__`, with every keyword."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **keywords):
        return self.array.__dlpack__(**keywords)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class Old(Modern):
    """Has the `__dlpack__` from before `max_version`."""

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)


class Subclass(np.ndarray):
    pass


def versioned_capsule(array):
    return array.__dlpack__(max_version=(1, 0))


def legacy_capsule(array):
    return array.__dlpack__()


def from_python(wrapper, out):
    out[0] = ctypes.addressof(capi.consume(versioned_capsule(wrapper.array)))
    return 0


# Has only an exchange table.
Tabled = type(
    "Tabled", (), {"__init__": Modern.__init__, **capi.with_table(from_python)}
)


def itself(array):
    return array


def subclass(array):
    return array.view(Subclass)


def own_tensor(array):
    return probe.give(array)


def other_modules_tensor(array):
    return twin.give(array)


# A legacy capsule has no flag: it is never writable, and NumPy gives none for a read-only array.
LEGACY = [Old, legacy_capsule]
DLPACK = [itself, Modern, Tabled, versioned_capsule, own_tensor, other_modules_tensor]
WRITABLE = [*DLPACK, subclass, memoryview]
ALL = [*WRITABLE, *LEGACY]
