"""Producers and consumers on any device, written with ctypes. A read of device memory would crash."""

import ctypes as c
import mmap
from typing import NamedTuple

CPU, CUDA, CUDA_HOST, ROCM, ROCM_HOST, MANAGED, TPU_HOST = 1, 2, 3, 10, 11, 13, 20
HOST = [CPU, CUDA_HOST, ROCM_HOST, TPU_HOST]
ADDRESSED = [CUDA, ROCM, MANAGED]
# Every other code of DLPack 1.4, and one that it does not have.
OPAQUE = [4, 7, 8, 9, 12, 14, 15, 16, 17, 18, 19, 21, 99]
ONEAPI = 14
READ_ONLY, IS_COPIED = 1, 2
VERSIONED, USED, TABLE = (
    b"dltensor_versioned",
    b"used_dltensor_versioned",
    b"dlpack_exchange_api",
)

Deleter = c.CFUNCTYPE(None, c.c_void_p)
FromObject = c.PYFUNCTYPE(c.c_int, c.py_object, c.POINTER(c.c_void_p))
CurrentStream = c.PYFUNCTYPE(c.c_int, c.c_int32, c.c_int32, c.POINTER(c.c_void_p))


class Managed(c.Structure):
    _fields_ = (
        ("version", c.c_uint32 * 2),
        ("manager_ctx", c.c_void_p),
        ("deleter", Deleter),
        ("flags", c.c_uint64),
        ("data", c.c_size_t),
        ("device", c.c_int32 * 2),
        ("ndim", c.c_int32),
        ("dtype", c.c_uint8 * 2),
        ("lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
    )


class Table(c.Structure):
    _fields_ = (
        ("version", c.c_uint32 * 2),
        ("prev_api", c.c_void_p),
        ("allocator", c.c_void_p),
        ("from_object", FromObject),
        ("to_object", c.c_void_p),
        ("view_from_object", c.c_void_p),
        ("current_stream", CurrentStream),
    )


def api(name, result, *parameters):
    return c.PYFUNCTYPE(result, *parameters)((name, c.pythonapi))


new_capsule = api("PyCapsule_New", c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)
capsule_pointer = api("PyCapsule_GetPointer", c.c_void_p, c.py_object, c.c_char_p)
rename_capsule = api("PyCapsule_SetName", c.c_int, c.py_object, c.c_char_p)


def forbidden_page():
    """The address of a new page that may be neither read nor written."""
    allocate = api(
        "mmap", c.c_ssize_t, c.c_void_p, c.c_size_t, c.c_int, c.c_int, c.c_int, c.c_long
    )
    address = allocate(
        None, mmap.PAGESIZE, 0, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1, 0
    )
    assert address != -1
    return address


class Header(NamedTuple):
    """What a C header says of four floats."""

    device: tuple
    data: int
    byte_offset: int = 0
    flags: int = 0


# The headers that are out, by address, each with its producer.
LENT = {}


@Deleter
def delete(address):
    _, producer = LENT.pop(address)
    producer.deleted += 1


class Producer:
    """Four floats behind `__dlpack__`. It records the `stream` that each consumer passes."""

    def __init__(self, code, data=None, byte_offset=0, flags=0, index=0):
        self.header = Header(
            (code, index), data or forbidden_page(), byte_offset, flags
        )
        self.streams = []
        self.deleted = 0

    def lend(self):
        device, data, byte_offset, flags = self.header
        shape = (c.c_int64 * 1)(4)
        managed = Managed(
            (1, 0),
            None,
            delete,
            flags,
            data,
            device,
            1,
            (2, 32),
            1,
            shape,
            None,
            byte_offset,
        )
        LENT[c.addressof(managed)] = managed, self
        return c.addressof(managed)

    def __dlpack__(self, *, stream="not passed", max_version=None):
        self.streams.append(stream)
        return new_capsule(self.lend(), VERSIONED, None)

    def __dlpack_device__(self):
        return self.header.device


class TableProducer(Producer):
    """Has an exchange table too, which names `current` as the stream of every device."""

    current = 0
    asked_about = None

    @staticmethod
    @FromObject
    def from_object(producer, out):
        out[0] = producer.lend()
        return 0

    @staticmethod
    @CurrentStream
    def current_stream(code, index, out):
        TableProducer.asked_about = (code, index)
        out[0] = TableProducer.current
        return 0

    table = Table(
        (1, 4), None, None, from_object.__func__, None, None, current_stream.__func__
    )
    __dlpack_c_exchange_api__ = new_capsule(c.addressof(table), TABLE, None)


def read_and_delete(address):
    managed = Managed.from_address(address)
    assert managed.shape[: managed.ndim] == [4]
    header = Header(
        tuple(managed.device), managed.data, managed.byte_offset, managed.flags
    )
    managed.deleter(address)
    return header


def consume(tensor, **keywords):
    """The header that `__dlpack__` gives."""
    capsule = tensor.__dlpack__(max_version=(1, 0), **keywords)
    address = capsule_pointer(capsule, VERSIONED)
    rename_capsule(capsule, USED)
    return read_and_delete(address)


def consume_by_table(tensor):
    """The header that the exchange table gives, and the stream that it names."""
    table = Table.from_address(
        capsule_pointer(type(tensor).__dlpack_c_exchange_api__, TABLE)
    )
    address, stream = c.c_void_p(), c.c_void_p(0xDEAD)
    assert table.from_object(tensor, c.byref(address)) == 0
    assert table.current_stream(*tensor.__dlpack_device__(), c.byref(stream)) == 0
    return read_and_delete(address.value), stream.value or 0
