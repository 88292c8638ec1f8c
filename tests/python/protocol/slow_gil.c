/* Preloaded, it stands for a scheduler that stops a thread just as it asks for the GIL. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static _Thread_local int is_next;
static atomic_int stalled, has_finalised;

/* It runs after Python has finalised, and gives the thread time to go on. */
static void resume(void) {
    has_finalised = 1;
    usleep(300000);
}

void stall_this_thread(void) {
    is_next = 1;
    atexit(resume);
}

int has_stalled(void) { return stalled; }

/* It never returns, because Python before 3.14 would end the thread by unwinding. */
void call_after_exit(void (*function)(void *), void *argument) {
    atexit(resume);
    stalled = 1;
    while (!has_finalised) usleep(1000);
    function(argument);
    for (;;) pause();
}

int PyGILState_Ensure(void) {
    int (*ensure)(void) = (int (*)(void))dlsym(RTLD_NEXT, "PyGILState_Ensure");
    if (is_next) {
        is_next = 0;
        stalled = 1;
        for (int k = 0; k < 1000 && !has_finalised; k++) usleep(1000);
    }
    return ensure();
}
