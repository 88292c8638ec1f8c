/* NumPy keeps freed blocks under 1 KiB for reuse, which hides their end from AddressSanitizer. */
#include <stdint.h>
#include <stdlib.h>

/* NumPy's `PyDataMem_Handler`, version 1. */
typedef struct {
    char name[127];
    uint8_t version;
    void *context;
    void *(*malloc)(void *, size_t);
    void *(*calloc)(void *, size_t, size_t);
    void *(*realloc)(void *, void *, size_t);
    void (*free)(void *, void *, size_t);
} Handler;

static void release(void *context, void *block, size_t size) { free(block); }

/* Has the handler free each block at once. Its cache then stays empty. */
int bypass_cache(Handler *handler) {
    if (handler->version != 1) return -1;
    handler->free = release;
    return 0;
}
