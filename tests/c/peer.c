/* A producer and a consumer of float32 matrices that know only the official header. */

#include <dlpack/dlpack.h>
#include <stdlib.h>

static float *element(const DLTensor *t, int64_t row, int64_t column) {
  int64_t at = t->strides ? row * t->strides[0] + column * t->strides[1] : row * t->shape[1] + column;
  return (float *)((char *)t->data + t->byte_offset) + at;
}

/* Copies the elements out by rows. Returns the address of the first, or null for another tensor. */
const float *peer_read(const DLTensor *t, float *out) {
  if (t->ndim != 2 || t->device.device_type != kDLCPU || t->dtype.code != kDLFloat ||
      t->dtype.bits != 32 || t->dtype.lanes != 1)
    return NULL;
  for (int64_t row = 0; row < t->shape[0]; row++)
    for (int64_t column = 0; column < t->shape[1]; column++) *out++ = *element(t, row, column);
  return element(t, 0, 0);
}

void peer_negate(DLTensor *t) {
  for (int64_t row = 0; row < t->shape[0]; row++)
    for (int64_t column = 0; column < t->shape[1]; column++) *element(t, row, column) *= -1;
}

const float *peer_consume(DLManagedTensorVersioned *m, float *out, uint64_t *flags) {
  const float *first = m->version.major == DLPACK_MAJOR_VERSION ? peer_read(&m->dl_tensor, out) : NULL;
  *flags = m->flags;
  m->deleter(m);
  return first;
}

const float *peer_consume_legacy(DLManagedTensor *m, float *out) {
  const float *first = peer_read(&m->dl_tensor, out);
  m->deleter(m);
  return first;
}

/* Borrows two managed tensors, as cuVS does. Returns whether neither has a deleter. */
int peer_copy(DLManagedTensor *from, DLManagedTensor *to) {
  peer_read(&from->dl_tensor, element(&to->dl_tensor, 0, 0));
  return !from->deleter && !to->deleter;
}

/* Gives two tensors away, and returns the result. */
typedef DLManagedTensorVersioned *Owned;
Owned peer_give(Owned (*take)(Owned, Owned), Owned first, Owned second) { return take(first, second); }

typedef struct {
  int64_t shape[2], strides[2];
  float values[8];
  int *deletions;
} Context;

/* A 2 by 3 matrix over the values 0 to 7, which starts `skip` values in. */
static DLTensor describe(Context *c, int with_strides, int skip, int *deletions) {
  *c = (Context){{2, 3}, {3, 1}, {0, 1, 2, 3, 4, 5, 6, 7}, deletions};
  return (DLTensor){c->values, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, c->shape,
                    with_strides ? c->strides : NULL, skip * sizeof(float)};
}

static void release(void *managed, Context *c) {
  ++*c->deletions;
  free(c);
  free(managed);
}

static void delete_versioned(DLManagedTensorVersioned *m) { release(m, m->manager_ctx); }
static void delete_legacy(DLManagedTensor *m) { release(m, m->manager_ctx); }

DLManagedTensorVersioned *peer_produce(int with_strides, int skip, int *deletions) {
  DLManagedTensorVersioned *m = malloc(sizeof *m);
  Context *c = malloc(sizeof *c);
  *m = (DLManagedTensorVersioned){{DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION}, c, delete_versioned, 0,
                                  describe(c, with_strides, skip, deletions)};
  return m;
}

DLManagedTensor *peer_produce_legacy(int with_strides, int skip, int *deletions) {
  DLManagedTensor *m = malloc(sizeof *m);
  Context *c = malloc(sizeof *c);
  *m = (DLManagedTensor){describe(c, with_strides, skip, deletions), c, delete_legacy};
  return m;
}
