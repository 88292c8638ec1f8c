/* A mock of the CUDA driver, with two devices. It is not thread-safe.
 *
 * Work is queued, and runs only when the host waits for it or for something that depends on it. So a
 * missing wait between streams always gives a wrong value. Freed memory fills with NaNs, and a device
 * address faults if the host reads it. Any unknown handle counts as some other library's stream.
 */
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OK = 0, INVALID_DEVICE = 101, INVALID_CONTEXT = 201, INVALID_HANDLE = 400, CAPTURING = 900, MAX = 1024 };
typedef uintptr_t Handle;

static const uint64_t ON_DEVICE = 1ull << 54;
static void *host(uint64_t address) { return (void *)(address & ~ON_DEVICE); }

/* What the tests ask. */

static char log_text[1 << 16], log_taken[sizeof log_text];
static int held, retains[2], capturing, (*probe)(void);

static void note(const char *format, ...) {
    size_t used = strlen(log_text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(log_text + used, sizeof log_text - used, format, arguments);
    va_end(arguments);
}

/* The waits and frees since the last call, one a line. */
const char *mock_take_log(void) {
    strcpy(log_taken, log_text);
    log_text[0] = 0;
    return log_taken;
}

/* The events, streams, allocations and context references that have not been released. */
int mock_held(void) { return held + retains[0] + retains[1]; }

/* As while a stream is captured into a graph, the device and the legacy stream cannot be waited for. */
void mock_set_capturing(int on) { capturing = on; }

/* Each wait for a device calls this function, unless it is null, and logs its answer. */
void mock_set_probe(int (*function)(void)) { probe = function; }

/* Contexts. That of device n is n + 1. */

static __thread Handle contexts[8];
static __thread int top;
#define NEED_CONTEXT if (!contexts[top]) return INVALID_CONTEXT

int cuInit(unsigned flags) { return OK; }
int cuGetErrorString(int code, const char **text) { *text = "mock error"; return OK; }
int cuDeviceGetCount(int *count) { *count = 2; return OK; }
int cuDeviceGet(int *device, int n) { *device = n; return n == 0 || n == 1 ? OK : INVALID_DEVICE; }
int cuDeviceGetAttribute(int *value, int attribute, int device) { *value = 1; return OK; }
int cuDevicePrimaryCtxRetain(Handle *context, int device) { *context = device + 1; retains[device]++; return OK; }
int cuDevicePrimaryCtxRelease_v2(int device) { retains[device]--; return OK; }
int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) { *active = retains[device] > 0; return OK; }
int cuCtxDestroy_v2(Handle context) { return OK; }
int cuCtxGetCurrent(Handle *context) { *context = contexts[top]; return OK; }
int cuCtxSetCurrent(Handle context) { contexts[top] = context; return OK; }
int cuCtxPushCurrent_v2(Handle context) { contexts[++top] = context; return OK; }
int cuCtxPopCurrent_v2(Handle *context) { *context = contexts[top--]; return OK; }

/* Streams and their work. */

typedef struct Work {
    struct Work *earlier, *awaited;
    enum { DONE, WAIT, FILL, COPY, ADD } kind;
    void *target, *source;
    size_t size;
    int byte;
    float addend;
} Work;

typedef struct { Handle handle, context; Work *last; int destroyed; } Stream;
typedef struct { Handle stream; Work *last; } Event;

static Stream streams[MAX];
static int stream_count;

/* A device's default streams wait for each other, so they share a queue. */
static Stream *find(Handle handle) {
    if (handle <= 2) handle = 0;
    for (int k = 0; k < stream_count; k++)
        if (streams[k].handle == handle && (handle || streams[k].context == contexts[top])) return &streams[k];
    if (stream_count == MAX) abort();
    streams[stream_count] = (Stream){handle, contexts[top]};
    return &streams[stream_count++];
}

static int check(Handle stream) {
    NEED_CONTEXT;
    if (!find(stream)->destroyed) return OK;
    note("MISUSE of destroyed 0x%lx\n", stream);
    return INVALID_HANDLE;
}
#define NEED_STREAM(stream) do { int status = check(stream); if (status) return status; } while (0)

static int queue(Handle stream, Work work) {
    NEED_STREAM(stream);
    work.earlier = find(stream)->last;
    find(stream)->last = memcpy(malloc(sizeof work), &work, sizeof work);
    return OK;
}

static void run(Work *work) {
    if (!work || work->kind == DONE) return;
    run(work->earlier);
    run(work->awaited);
    if (work->kind == FILL) memset(work->target, work->byte, work->size);
    if (work->kind == COPY) memcpy(work->target, work->source, work->size);
    for (size_t k = 0; work->kind == ADD && k < work->size; k++)
        ((float *)work->target)[k] = ((float *)work->source)[k] + work->addend;
    work->kind = DONE;
}

int cuStreamCreate(Handle *stream, unsigned flags) {
    NEED_CONTEXT;
    *stream = find(0x100000 + 0x100 * stream_count)->handle;
    held++;
    return OK;
}

int cuStreamDestroy_v2(Handle stream) {
    NEED_STREAM(stream);
    find(stream)->destroyed = 1;
    held--;
    return OK;
}

int cuStreamSynchronize(Handle stream) {
    NEED_STREAM(stream);
    note("host waits for 0x%lx\n", stream);
    run(find(stream)->last);
    return OK;
}

int cuCtxSynchronize(void) {
    NEED_CONTEXT;
    note("host waits for device %lu\n", contexts[top] - 1);
    if (probe) note("probe says %d\n", probe());
    if (capturing) return CAPTURING;
    for (int k = 0; k < stream_count; k++)
        if (streams[k].context == contexts[top]) run(streams[k].last);
    return OK;
}

int cuEventCreate(Event **event, unsigned flags) {
    NEED_CONTEXT;
    *event = calloc(1, sizeof **event);
    held++;
    return OK;
}

int cuEventRecord(Event *event, Handle stream) {
    NEED_STREAM(stream);
    if (capturing && stream <= 1) return CAPTURING;
    *event = (Event){stream, find(stream)->last};
    return OK;
}

int cuEventSynchronize(Event *event) { run(event->last); return OK; }
int cuEventDestroy_v2(Event *event) { free(event); held--; return OK; }

int cuStreamWaitEvent(Handle stream, Event *event, unsigned flags) {
    NEED_STREAM(stream);
    note("0x%lx waits for 0x%lx\n", stream, event->stream);
    return queue(stream, (Work){.kind = WAIT, .awaited = event->last});
}

/* Memory. Its size stands before it, and it is never reused. */

int cuMemAllocManaged(uint64_t *address, size_t bytes, unsigned flags) {
    NEED_CONTEXT;
    size_t *block = calloc(1, bytes + 16);
    *block = bytes;
    *address = (uint64_t)block + 16;
    held++;
    return OK;
}

int cuMemAllocAsync(uint64_t *address, size_t bytes, Handle stream) {
    NEED_STREAM(stream);
    cuMemAllocManaged(address, bytes, 0);
    *address |= ON_DEVICE;
    return OK;
}

int cuMemsetD8Async(uint64_t address, unsigned char byte, size_t bytes, Handle stream) {
    return queue(stream, (Work){.kind = FILL, .target = host(address), .byte = byte, .size = bytes});
}

int cuMemFreeAsync(uint64_t address, Handle stream) {
    NEED_STREAM(stream);
    note("free\n");
    held--;
    return cuMemsetD8Async(address, 0xff, *(size_t *)host(address - 16), stream);
}

int cuMemFree_v2(uint64_t address) { return cuMemFreeAsync(address, 0); }

/* As with pageable memory, an upload is staged at once, and a download blocks. */
int cuMemcpyHtoDAsync_v2(uint64_t target, const void *source, size_t bytes, Handle stream) {
    void *staged = memcpy(malloc(bytes), source, bytes);
    return queue(stream, (Work){.kind = COPY, .target = host(target), .source = staged, .size = bytes});
}

int cuMemcpyDtoHAsync_v2(void *target, uint64_t source, size_t bytes, Handle stream) {
    NEED_STREAM(stream);
    run(find(stream)->last);
    memcpy(target, host(source), bytes);
    return OK;
}

/* The one kernel, `slow_add`. */

int cuModuleLoadData(Handle *module, const void *image) { *module = 1; return OK; }
int cuModuleGetFunction(Handle *function, Handle module, const char *name) { *function = 1; return OK; }
int cuModuleUnload(Handle module) { return OK; }

int cuLaunchKernel(Handle function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                   unsigned bz, unsigned shared, Handle stream, void **arguments, void **extra) {
    return queue(stream, (Work){.kind = ADD,
                                .target = host(*(uint64_t *)arguments[0]),
                                .source = host(*(uint64_t *)arguments[1]),
                                .addend = *(float *)arguments[2],
                                .size = *(uint32_t *)arguments[3]});
}
