/* Calls the library well and badly. It is valid as C and as C++, and prints each check that fails. */

#include <dlpack/dlpack.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "sample.h"
#include "sample.h"

static int failures;

#define CHECK(condition) check(condition, __LINE__)
#define FAILS(call, text) check((call) == -1 && strstr(sample_last_error(), text), __LINE__)

static void check(bool holds, int line) {
  if (!holds) printf("line %d, with the last error \"%s\"\n", line, sample_last_error());
  failures += !holds;
}

static int64_t TWO[] = {2}, THREE[] = {3};

static DLTensor tensor(void *data, uint8_t code, uint8_t bits, int ndim, int64_t *shape) {
  DLTensor made = {data, {kDLCPU, 0}, ndim, {code, bits, 1}, shape, NULL, 0};
  return made;
}

static DLTensor pair(float *data) { return tensor(data, kDLFloat, 32, 1, TWO); }

static void results(void) {
  float a[] = {1, 2, 3}, b[] = {100, 200}, c[2];
  DLTensor x = pair(a), bias = pair(b), out = pair(c);
  CHECK(sample_add(&x, &out, NULL, 5) == 0 && c[0] == 6 && c[1] == 7);
  CHECK(sample_add(&x, &out, &bias, 0) == 0 && c[0] == 101 && c[1] == 202);
  CHECK(sample_add(&x, &out, &x, 0) == 0 && c[1] == 4);
  x.strides = TWO;
  CHECK(sample_add(&x, &out, NULL, 0) == 0 && c[1] == 3);

  int32_t from[] = {7, 8}, to[2];
  x = tensor(from, kDLInt, 32, 1, TWO), out = tensor(to, kDLInt, 32, 1, TWO);
  CHECK(sample_add(&x, &out, NULL, 1) == 0 && to[1] == 9);
  x = tensor(from, kDLInt, 32, 0, NULL);
  CHECK(sample_increment(&x) == 0 && from[0] == 8);
  CHECK(sample_nothing() == 0);
  CHECK(*sample_last_error() == 0);
}

static void refusals(void) {
  float a[] = {1, 2, 3}, c[] = {-1, -1, -1};
  DLTensor x = pair(a), out = pair(c), bad;
  FAILS(sample_add(NULL, &out, NULL, 0), "cannot call add: `x`: expected a tensor, got a null pointer");
  FAILS(sample_add(&x, NULL, NULL, 0), "`out`: expected a tensor, got a null pointer");
  FAILS(sample_add(&x, &out, NULL, 256), "expected `step` to be from 0 to 255, got 256");
  FAILS(sample_add(&x, &out, NULL, -1), "got -1");

  int64_t negative[] = {-2}, huge[] = {INT64_MAX}, zero[] = {0};
#define FAILS_WITH(change, text) (bad = x, bad.change, FAILS(sample_add(&bad, &out, NULL, 0), text))
  FAILS_WITH(ndim = -1, "`x`: expected a rank of 0 or more");
  FAILS_WITH(ndim = 1000, "`x`: expected at most 64 axes");
  FAILS_WITH(shape = NULL, "got a null `shape`");
  FAILS_WITH(shape = negative, "`x`: expected");
  FAILS_WITH(shape = huge, "`x`: ");
  FAILS_WITH(strides = huge, "`x`: ");
  FAILS_WITH(data = NULL, "null");
  FAILS_WITH(byte_offset = UINT64_MAX, "`x`: ");
  FAILS_WITH(dtype.bits = 0, "`x`: ");
  FAILS_WITH(dtype.bits = 64, "expected float32 or int32, got float64");
  FAILS_WITH(device.device_type = kDLCUDA, "cuda");
  FAILS_WITH(shape = THREE, "`out` has n = 2, but `x` has n = 3");

  bad = pair(c + 1);
  FAILS(sample_add(&bad, &out, NULL, 0), "`out` is written, and shares memory with `x`");
  FAILS(sample_add(&x, &out, &out, 0), "`out` is written, and shares memory with `bias`");
  bad = out, bad.strides = zero;
  FAILS(sample_add(&x, &bad, NULL, 0), "`out`: ");
  bad = out, bad.byte_offset = 1;
  FAILS(sample_add(&x, &bad, NULL, 0), "aligned");
  CHECK(c[0] == -1 && c[1] == -1 && c[2] == -1);
}

static void scalars(void) {
  char bytes[] = "hi";
  int64_t size[] = {1, 2}, negative[] = {1, -2}, other[] = {2, 1};
  DLTensor out = tensor(bytes, kDLUInt, 8, 2, size);
  FAILS(sample_echo(1, 0, true, NULL, size, &out), "`struct`: expected a string, got a null pointer");
  FAILS(sample_echo(1, 0, true, "\xff", size, &out), "`struct`: expected UTF-8");
  FAILS(sample_echo(1, 0, true, "", NULL, &out), "`size`: expected a list of 2 integers, got a null pointer");
  FAILS(sample_echo(1, 0, true, "", negative, &out), "`size`");
  FAILS(sample_echo(1, 0, true, "", other, &out), "`out` has size = [1, 2], but `size` is [2, 1]");
  /* The string lies in the output, which is zeroed before the function reads either. */
  FAILS(sample_echo(-3, 0.5, true, bytes, size, &out), "-3 0.5 true hi [1, 2] [0, 0]");
  FAILS(sample_echo(0, 2, false, "\xc3\xa9", size, &out), "0 2 false \xc3\xa9 [");
}

static void streams(void) {
  float a[2];
  size_t seen[3];
  DLTensor x = pair(a), y, out = tensor(seen, kDLUInt, 8 * sizeof(size_t), 1, THREE);
  CHECK(sample_places(&x, NULL, &out, (void *)0x40) == 0);
  CHECK(seen[0] == 0 && seen[1] == (size_t)a && seen[2] == (size_t)seen);
  x.data = (void *)0x1000, x.device.device_type = kDLCUDA, y = x;
  CHECK(sample_places(&x, &y, &out, (void *)0x40) == 0 && seen[0] == 0x40 && seen[1] == 0x1000);
  y.device.device_id = 1;
  FAILS(sample_places(&x, &y, &out, (void *)0x40), "put all on one device");
}

static void *on_another_thread(void *unused) {
  CHECK(*sample_last_error() == 0);
  FAILS(sample_increment(NULL), "`count`");
  return unused;
}

static void panics_and_threads(void) {
  FAILS(sample_panics("once"), "panics panicked: a\\0b");
  const char *message = sample_last_error();
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, on_another_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);
  CHECK(sample_nothing() == 0 && strcmp(message, "panics panicked: a\\0b") == 0);
}

int main(int count, char **arguments) {
  /* The second payload is leaked, since its drop might panic too. */
  if (count > 1) return !(sample_panics(arguments[1]) == -1 && strcmp(sample_last_error(), "panics panicked") == 0);
  results();
  refusals();
  scalars();
  streams();
  panics_and_threads();
  return failures;
}
