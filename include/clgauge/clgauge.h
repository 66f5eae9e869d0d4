/* Names the stages and frames of a C or C++ program for clgauge. Copy this one file into a project; there is nothing to
 * link. The calls are heard under `clgauge run` and `clgauge advise`, in a Session, and in Python's `clgauge.profile`.
 *
 *     clgauge_push_frame("decode", id);
 *     ...
 *     clgauge_pop();
 *
 * It is C99. Where clgauge does not run, which is everywhere but Linux with GCC or Clang, the calls do nothing.
 * MIT licence; copyright the clgauge authors. */
#ifndef CLGAUGE_CLGAUGE_H
#define CLGAUGE_CLGAUGE_H

/* NOLINTBEGIN(modernize-*) */
#include <stddef.h>
#include <stdint.h>

/* This is the start of the table that each copy of clgauge offers. Copies of this header rely on it, so it never
 * changes. */
struct clgauge_detail_table {
    void (*connect)(void);
    void (*push)(const char* name, uint64_t frame);
    void (*pop)(void);
};
#define CLGAUGE_DETAIL_TABLE_NAME "clGaugeStackedCopy1"

#if defined(__linux__) && defined(__GNUC__)

#ifdef __cplusplus
#define CLGAUGE_DETAIL_NULL nullptr
#define CLGAUGE_DETAIL_TABLE_AT(address) static_cast<const clgauge_detail_table*>(address)
extern "C" {
#else
#define CLGAUGE_DETAIL_NULL NULL
#define CLGAUGE_DETAIL_TABLE_AT(address) (address)
#endif

/* These are weak, so that a program needs no -ldl. */
static void* clgauge_detail_dlsym(void* library, const char* name) __attribute__((weakref("dlsym")));
static char* clgauge_detail_dlerror(void) __attribute__((weakref("dlerror")));

static const struct clgauge_detail_table clgauge_detail_nobody = {CLGAUGE_DETAIL_NULL, CLGAUGE_DETAIL_NULL,
                                                                  CLGAUGE_DETAIL_NULL};
static const struct clgauge_detail_table* clgauge_detail_known;

/* clgauge stands in for dlsym, and answers this name itself. Each source file asks once. */
__attribute__((noinline, cold, unused)) static const struct clgauge_detail_table* clgauge_detail_ask(void) {
    const struct clgauge_detail_table* table = CLGAUGE_DETAIL_NULL;
    if (clgauge_detail_dlsym != CLGAUGE_DETAIL_NULL) {
        table = CLGAUGE_DETAIL_TABLE_AT(clgauge_detail_dlsym(CLGAUGE_DETAIL_NULL, CLGAUGE_DETAIL_TABLE_NAME));
    }
    if (table != CLGAUGE_DETAIL_NULL) {
        table->connect();
    } else {
        table = &clgauge_detail_nobody;
        if (clgauge_detail_dlerror != CLGAUGE_DETAIL_NULL) {
            (void)clgauge_detail_dlerror();
        }
    }
    __atomic_store_n(&clgauge_detail_known, table, __ATOMIC_RELEASE);
    return table;
}

static inline const struct clgauge_detail_table* clgauge_detail_find(void) {
    const struct clgauge_detail_table* const table = __atomic_load_n(&clgauge_detail_known, __ATOMIC_ACQUIRE);
    return table != CLGAUGE_DETAIL_NULL ? table : clgauge_detail_ask();
}

#ifdef __cplusplus
}
#endif

#else

static inline const struct clgauge_detail_table* clgauge_detail_find(void) {
    static const struct clgauge_detail_table nobody = {NULL, NULL, NULL};
    return &nobody;
}

#endif

/* Begins a region for the frame with this id, which is any number that no other frame has. */
static inline void clgauge_push_frame(const char* name, uint64_t id) {
    const struct clgauge_detail_table* const table = clgauge_detail_find();
    if (table->push) {
        table->push(name, id);
    }
}

/* Begins a region. The commands that this thread enqueues belong to it until its pop. The name is copied. */
static inline void clgauge_push(const char* name) {
    clgauge_push_frame(name, UINT64_MAX);
}

/* Ends the region that this thread has pushed last. */
static inline void clgauge_pop(void) {
    const struct clgauge_detail_table* const table = clgauge_detail_find();
    if (table->pop) {
        table->pop();
    }
}
/* NOLINTEND(modernize-*) */

#endif
