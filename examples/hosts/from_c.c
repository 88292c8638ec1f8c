/* Calls the kernel through its generated header. */

#include <stdio.h>

#include "kernels.h"

static DLTensor floats(float *data, int ndim, int64_t *shape) {
  return (DLTensor){.data = data, .device = {kDLCPU, 0}, .ndim = ndim, .dtype = {kDLFloat, 32, 1}, .shape = shape};
}

int main(void) {
  float x_data[12], weight_data[] = {0.5, 1, 1.5, 2}, out_data[12];
  int64_t shape[] = {3, 4};
  for (int k = 0; k < 12; k++) x_data[k] = (k - 5) / 4.0f;

  DLTensor x = floats(x_data, 2, shape), weight = floats(weight_data, 1, shape + 1), out = floats(out_data, 2, shape);
  if (kernels_rms_norm(&x, &weight, 1e-6, &out) != 0) {
    fprintf(stderr, "%s\n", kernels_last_error());
    return 1;
  }
  for (int k = 0; k < 12; k++) printf("%.9g\n", out_data[k]);
  return 0;
}
