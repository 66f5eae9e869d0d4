// An ordinary preloaded wrapper, which finds the next `puts` with RTLD_NEXT.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

int puts(const char* text) {
    int (*next)(const char*) = NULL;
    *(void**)&next = dlsym(RTLD_NEXT, "puts");
    return next == puts ? fputs("found itself\n", stdout) : next("wrapped") + next(text);
}
