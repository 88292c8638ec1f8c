// Loads the library named on the command line as a TVM FFI module, and calls the kernel.

#include <tvm/ffi/container/tensor.h>
#include <tvm/ffi/extra/module.h>

#include <cstdio>

static DLTensor floats(float *data, int ndim, int64_t *shape) {
  return {data, {kDLCPU, 0}, ndim, {kDLFloat, 32, 1}, shape, nullptr, 0};
}

int main(int, char **argv) {
  float x_data[12], weight_data[] = {0.5, 1, 1.5, 2}, out_data[12];
  int64_t shape[] = {3, 4};
  for (int k = 0; k < 12; k++) x_data[k] = (k - 5) / 4.0f;

  DLTensor x = floats(x_data, 2, shape), weight = floats(weight_data, 1, shape + 1), out = floats(out_data, 2, shape);
  tvm::ffi::Module kernels = tvm::ffi::Module::LoadFromFile(argv[1]);
  kernels->GetFunction("rms_norm").value()(&x, &weight, 1e-6, &out);
  for (float value : out_data) std::printf("%.9g\n", value);
}
