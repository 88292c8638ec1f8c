"""DLPack's C interface in ctypes: a peer that shares no code with the crate."""

import ctypes as c

CPU, CUDA = 1, 2
READ_ONLY, IS_COPIED = 1, 2
FLOAT32 = (2, 32, 1)

# A capsule keeps a pointer to its name, so these must never be freed.
VERSIONED, USED_VERSIONED = b"dltensor_versioned", b"used_dltensor_versioned"
LEGACY, USED_LEGACY = b"dltensor", b"used_dltensor"
TABLE = b"dlpack_exchange_api"

Deleter = c.CFUNCTYPE(None, c.c_void_p)


class DLTensor(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("device_type", c.c_int32),
        ("device_id", c.c_int32),
        ("ndim", c.c_int32),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
    )

    @property
    def address(self):
        return (self.data or 0) + self.byte_offset

    def floats(self, count):
        return list((c.c_float * count).from_address(self.address))


class Legacy(c.Structure):
    _fields_ = (("tensor", DLTensor), ("context", c.c_void_p), ("deleter", Deleter))


class Versioned(c.Structure):
    _fields_ = (
        ("major", c.c_uint32),
        ("minor", c.c_uint32),
        ("context", c.c_void_p),
        ("deleter", Deleter),
        ("flags", c.c_uint64),
        ("tensor", DLTensor),
    )


Out = c.POINTER(c.c_void_p)
SetError = c.CFUNCTYPE(None, c.c_void_p, c.c_char_p, c.c_char_p)
FromPython = c.PYFUNCTYPE(c.c_int, c.py_object, Out)


class Table(c.Structure):
    _fields_ = (
        ("major", c.c_uint32),
        ("minor", c.c_uint32),
        ("previous", c.c_void_p),
        (
            "allocate",
            c.CFUNCTYPE(c.c_int, c.POINTER(DLTensor), Out, c.c_void_p, SetError),
        ),
        ("from_python", FromPython),
        ("to_python", c.PYFUNCTYPE(c.c_int, c.c_void_p, c.POINTER(c.py_object))),
        ("borrow_from_python", c.c_void_p),
        ("current_stream", c.PYFUNCTYPE(c.c_int, c.c_int32, c.c_int32, Out)),
    )


def _python(name, result, *arguments):
    return c.PYFUNCTYPE(result, *arguments)((name, c.pythonapi))


new_capsule = _python("PyCapsule_New", c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)
name_of = _python("PyCapsule_GetName", c.c_char_p, c.py_object)
_pointer = _python("PyCapsule_GetPointer", c.c_void_p, c.py_object, c.c_char_p)
_rename = _python("PyCapsule_SetName", c.c_int, c.py_object, c.c_char_p)
_decref = _python("Py_DecRef", None, c.py_object)


def peek(capsule):
    """The header in an unused capsule, which it keeps alive."""
    name = name_of(capsule)
    header = {VERSIONED: Versioned, LEGACY: Legacy}[name].from_address(
        _pointer(capsule, name)
    )
    header.capsule = capsule
    return header


def consume(capsule):
    """Takes the header out of a capsule. The caller must delete it."""
    header = peek(capsule)
    _rename(capsule, USED_VERSIONED if isinstance(header, Versioned) else USED_LEGACY)
    return header


def delete(header):
    """Calls the deleter on this thread, with the GIL released."""
    header.deleter(c.addressof(header))


def start_deleting(header):
    """Calls the deleter on a thread that Python knows nothing of."""
    thread = c.c_void_p()
    start = c.PyDLL(None).pthread_create
    assert start(c.byref(thread), None, header.deleter, c.byref(header)) == 0
    return thread


def join(thread):
    """Keeps the GIL meanwhile, so this never returns if the thread waits for it."""
    assert c.PyDLL(None).pthread_join(thread, None) == 0


def table_of(array):
    return Table.from_address(_pointer(type(array).__dlpack_c_exchange_api__, TABLE))


def to_python(table, pointer):
    result = c.py_object()
    assert table.to_python(pointer, c.byref(result)) == 0
    value = result.value
    _decref(value)
    return value


def int64s(values):
    return None if values is None else (c.c_int64 * len(values))(*values)


class Handmade:
    """A producer of one tensor with any header, over the floats 0 to 63. It counts its deleter's calls."""

    def __init__(
        self, shape, strides=None, *, version=(1, 0), flags=0, deleter=True, **fields
    ):
        self.deleted = 0
        self.memory = (c.c_float * 64)(*range(64))
        self.address = c.addressof(self.memory)
        self.header = Legacy() if version is None else Versioned(*version, flags=flags)
        self.header.tensor = DLTensor(
            self.address,
            CPU,
            0,
            len(shape or ()),
            *FLOAT32,
            int64s(shape),
            int64s(strides),
        )
        for name, value in fields.items():
            assert hasattr(DLTensor, name)
            setattr(self.header.tensor, name, value)
        if deleter:
            self.header.deleter = Deleter(self._delete)

    def _delete(self, pointer):
        assert pointer == c.addressof(self.header)
        self.deleted += 1

    def __dlpack__(self, **_):
        name = VERSIONED if isinstance(self.header, Versioned) else LEGACY
        return new_capsule(c.addressof(self.header), name, None)


_tables = []


def with_table(from_python, *majors):
    """The namespace of a class whose exchange tables have these major versions, the newest first."""
    previous = None
    for major in reversed(majors or (1,)):
        _tables.append(Table(major, 0, previous, from_python=FromPython(from_python)))
        previous = c.addressof(_tables[-1])
    return {"__dlpack_c_exchange_api__": new_capsule(previous, TABLE, None)}
