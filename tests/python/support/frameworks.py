"""Each framework behind one interface, written with that framework's own calls."""

import ctypes
import importlib

import numpy as np

from . import capi, samples


class Framework:
    """`make` gives a 2 x 4 array of a dtype's samples, and `contents` gives (dtype, shape, bytes)."""

    title = module = wrapper = None

    def __init__(self):
        self.api = importlib.import_module(self.module)

    def offer(self, array):
        """What a user passes to Rust."""
        return array

    def take(self, tensor):
        """What a user does with a `Tensor`."""
        return self.api.from_dlpack(tensor)

    def contents(self, array):
        return samples.from_numpy(array.numpy())

    def capsule(self, array):
        offered = self.offer(array)
        return offered.__dlpack__() if hasattr(offered, "__dlpack__") else offered

    def address(self, array):
        """Some frameworks tell an address only in a capsule."""
        return capi.peek(self.capsule(array)).tensor.address

    def compute(self, array):
        """Runs one of the framework's operations, which leaves the values as they are."""
        return array * 1


def grid(dtype):
    return samples.to_numpy(dtype).reshape(2, 4)


class Numpy(Framework):
    title, module, wrapper = "NumPy 2", "numpy", "Numpy"

    def __init__(self):
        super().__init__()
        assert f"NumPy {np.__version__}".startswith(self.title)

    def make(self, dtype):
        return grid(dtype)

    def contents(self, array):
        return samples.from_numpy(array)

    def address(self, array):
        return array.ctypes.data

    def compute(self, array):
        return array * np.ones(array.shape, array.dtype)


class Numpy1(Numpy):
    title = "NumPy 1.26"


class Torch(Framework):
    title, module, wrapper = "PyTorch", "torch", "Torch"

    def make(self, dtype):
        native = getattr(self.api, dtype.replace("fnx2", "fn_x2"))
        data = self.api.tensor(list(samples.bytes_of(dtype)), dtype=self.api.uint8)
        return data.view(native).reshape(2, 4)

    def contents(self, array):
        dtype = str(array.dtype).removeprefix("torch.").replace("fn_x2", "fnx2")
        data = array.contiguous().reshape(-1).view(self.api.uint8)
        return dtype, tuple(array.shape), bytes(data.tolist())

    def address(self, array):
        return array.data_ptr()


class Jax(Framework):
    title, module, wrapper = "JAX", "jax.numpy", "Jax"

    def __init__(self):
        super().__init__()
        importlib.import_module("jax").config.update("jax_enable_x64", True)

    def make(self, dtype):
        return self.api.array(grid(dtype))

    def contents(self, array):
        return samples.from_numpy(np.asarray(array))

    def address(self, array):
        return array.unsafe_buffer_pointer()


class Tensorflow(Framework):
    title, module, wrapper = "TensorFlow", "tensorflow", "Tensorflow"

    def make(self, dtype):
        return self.api.constant(grid(dtype))

    def take(self, tensor):
        return self.api.experimental.dlpack.from_dlpack(tensor.__dlpack__())

    def compute(self, array):
        return array + self.api.zeros_like(array) * array


class Arrow(Framework):
    title, module = "PyArrow", "pyarrow"

    def make(self, dtype):
        return self.api.Tensor.from_numpy(grid(dtype))

    def take(self, tensor):
        return self.api.Tensor.from_dlpack(tensor)

    def contents(self, array):
        return samples.from_numpy(array.to_numpy())

    def capsule(self, array):
        return array.__dlpack__(max_version=(1, 0))

    def address(self, array):
        return array.to_numpy().ctypes.data

    def compute(self, array):
        return array


class Onnx(Framework):
    title, module = "ONNX Runtime", "onnxruntime"
    # The numbers of `TensorProto.DataType`.
    NAMES = (
        *(
            None,
            "float32",
            "uint8",
            "int8",
            "uint16",
            "int16",
            "int32",
            "int64",
            None,
            "bool",
        ),
        *(
            "float16",
            "float64",
            "uint32",
            "uint64",
            "complex64",
            "complex128",
            "bfloat16",
        ),
        *(
            "float8_e4m3fn",
            "float8_e4m3fnuz",
            "float8_e5m2",
            "float8_e5m2fnuz",
            "uint4",
            "int4",
        ),
        *("float4_e2m1fn", "float8_e8m0fnu"),
    )

    def make(self, dtype):
        if dtype in samples.NUMPY:
            return self.api.OrtValue.ortvalue_from_numpy(grid(dtype))
        array = self.api.OrtValue.ortvalue_from_shape_and_type(
            [2, 4], self.NAMES.index(dtype)
        )
        data = samples.bytes_of(dtype)
        assert array.tensor_size_in_bytes() == len(data)
        ctypes.memmove(array.data_ptr(), data, len(data))
        return array

    def take(self, tensor):
        return self.api.OrtValue.from_dlpack(tensor)

    def contents(self, array):
        dtype = self.NAMES[array.element_type()]
        if dtype in samples.NUMPY:
            return super().contents(array)
        data = ctypes.string_at(array.data_ptr(), array.tensor_size_in_bytes())
        return dtype, tuple(array.shape()), data

    def address(self, array):
        return array.data_ptr()

    def compute(self, array):
        return array


class Tvm(Framework):
    title, module = "TVM", "tvm.runtime"

    def make(self, dtype):
        if dtype in samples.TYPED:
            return self.api.tensor(grid(dtype))
        array, data = self.api.empty((2, 4), dtype), samples.bytes_of(dtype)
        ctypes.memmove(array.data_ptr(), data, len(data))
        return array

    def contents(self, array):
        dtype = str(array.dtype)
        if dtype in samples.TYPED:
            return super().contents(array)
        data = ctypes.string_at(
            array.data_ptr(), samples.COUNT * samples.bits_of(dtype) // 8
        )
        return dtype, tuple(array.shape), data

    def address(self, array):
        return array.data_ptr()

    def compute(self, array):
        return array.copyto(self.api.cpu())


class Mlx(Framework):
    title, module = "MLX", "mlx.core"

    def make(self, dtype):
        native = getattr(self.api, "bool_" if dtype == "bool" else dtype)
        data = self.api.array(list(samples.bytes_of(dtype)), self.api.uint8)
        return data.view(native).reshape(2, 4)

    def contents(self, array):
        data = self.api.contiguous(array.reshape(-1)).view(self.api.uint8)
        return (
            str(array.dtype).removeprefix("mlx.core."),
            array.shape,
            bytes(data.tolist()),
        )


class Mxnet(Framework):
    title, module = "MXNet", "mxnet.ndarray"

    BFLOAT16 = np.dtype([("bfloat16", np.uint16)])

    def make(self, dtype):
        if dtype == "bfloat16":
            return self.api.amp_cast(self.make("float32"), dtype=self.BFLOAT16)
        return self.api.array(grid(dtype), dtype=dtype)

    def offer(self, array):
        return array.to_dlpack_for_read()

    def take(self, tensor):
        return self.api.from_dlpack(tensor.__dlpack__())

    def contents(self, array):
        dtype, shape, data = samples.from_numpy(array.asnumpy())
        return "bfloat16" if array.dtype == self.BFLOAT16 else dtype, shape, data


class Oneflow(Framework):
    title, module = "OneFlow", "oneflow"

    def make(self, dtype):
        if dtype == "bfloat16":
            return self.make("float32").to(self.api.bfloat16)
        return self.api.tensor(grid(dtype), dtype=getattr(self.api, dtype))

    def offer(self, array):
        return self.api.to_dlpack(array)

    def take(self, tensor):
        header = capi.peek(tensor.__dlpack__())
        try:
            return self.api.from_dlpack(header.capsule)
        except Exception:
            # OneFlow leaks what it refuses, as test_oneflow.py shows.
            assert capi.name_of(header.capsule) == capi.USED_LEGACY
            capi.delete(header)
            raise

    def contents(self, array):
        if array.dtype != self.api.bfloat16:
            return super().contents(array)
        wide = array.to(self.api.float32).numpy()
        return (
            "bfloat16",
            wide.shape,
            (wide.view(np.uint32) >> 16).astype(np.uint16).tobytes(),
        )


FRAMEWORKS = {
    "numpy": Numpy,
    "numpy1": Numpy1,
    "torch": Torch,
    "jax": Jax,
    "tensorflow": Tensorflow,
    "pyarrow": Arrow,
    "onnxruntime": Onnx,
    "tvm": Tvm,
    "mlx": Mlx,
    "mxnet": Mxnet,
    "oneflow": Oneflow,
}
