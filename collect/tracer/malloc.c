/*
 * The malloc family and C++'s new and delete. Each block gets a tag in its last usable bytes that
 * says how much was asked for, so that the heap is counted in requested bytes under any allocator.
 */
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdalign.h>
#include <stdbool.h>
#include <unistd.h>

#include "collect/tracer/tracer.h"

enum { TAG_SIZE = sizeof(uint64_t), CHECK_BITS = 16, EARLY_BYTES = 64 * 1024 };

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    void (*free)(void *);
    size_t (*usable_size)(void *);
} next;

/* For what dlsym allocates while we are looking for the allocator. */
static alignas(max_align_t) char early[EARLY_BYTES];
static size_t early_used;
static bool looking;

__attribute__((constructor)) static void find_allocator(void)
{
    if (next.malloc || looking)
        return;
    int cause = errno;
    looking = true;
    next.calloc = dlsym(RTLD_NEXT, "calloc");
    next.realloc = dlsym(RTLD_NEXT, "realloc");
    next.posix_memalign = dlsym(RTLD_NEXT, "posix_memalign");
    next.free = dlsym(RTLD_NEXT, "free");
    next.usable_size = dlsym(RTLD_NEXT, "malloc_usable_size");
    counting_start();
    next.malloc = dlsym(RTLD_NEXT, "malloc");
    errno = cause;
}

static bool is_early(const void *block)
{
    return (uintptr_t)block - (uintptr_t)early < EARLY_BYTES;
}

/* tcmalloc allocates when it is first asked, and that block must not make us ask again. */
static _Thread_local volatile bool asking __attribute__((tls_model("initial-exec")));

static size_t usable_size(void *block)
{
    asking = true;
    size_t size = next.usable_size(block);
    asking = false;
    return size;
}

static uint64_t check_of(const void *block)
{
    return ((uintptr_t)block * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - CHECK_BITS) | 1;
}

static void *tagged(void *block, size_t size)
{
    if (!block)
        return NULL;
    uint64_t tag = (uint64_t)size << CHECK_BITS | check_of(block);
    memcpy((char *)block + usable_size(block) - TAG_SIZE, &tag, TAG_SIZE);
    count_heap((int64_t)size);
    return block;
}

/* 0 for a block that came from the allocator by another way, and so was never counted. */
static size_t size_of(void *block)
{
    size_t usable = block ? usable_size(block) : 0;
    uint64_t tag = 0;
    if (usable >= TAG_SIZE)
        memcpy(&tag, (char *)block + usable - TAG_SIZE, TAG_SIZE);
    return tag % (1 << CHECK_BITS) == check_of(block) && tag >> CHECK_BITS < usable
               ? tag >> CHECK_BITS
               : 0;
}

/* A size that is too large stays so. */
static size_t with_tag(size_t size)
{
    return size > SIZE_MAX - TAG_SIZE ? SIZE_MAX : size + TAG_SIZE;
}

static void *allocate(enum call call, size_t alignment, size_t size)
{
    void *block = NULL;
    if (!next.malloc)
        find_allocator();
    if (!next.malloc) {
        size_t start = early_used;
        early_used += size < EARLY_BYTES ? (size / alignof(max_align_t) + 1) * alignof(max_align_t)
                                         : EARLY_BYTES;
        return early_used < EARLY_BYTES ? early + start : NULL;
    }
    if (asking && !alignment)
        return next.calloc(1, size);
    if (alignment) {
        int failure = next.posix_memalign(
            &block, alignment < sizeof(void *) ? sizeof(void *) : alignment, with_tag(size));
        errno = failure ? failure : errno;
    } else {
        block = call == CALL_CALLOC ? next.calloc(1, with_tag(size)) : next.malloc(with_tag(size));
    }
    if (block)
        count_call(call, size);
    return tagged(block, size);
}

static void release(enum call call, void *block)
{
    if (!block || is_early(block))
        return;
    if (!next.malloc)
        find_allocator();
    count_call(call, 0);
    count_heap(-(int64_t)size_of(block));
    next.free(block);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the headers use reserved names
 */

void *malloc(size_t size)
{
    return allocate(CALL_MALLOC, 0, size);
}

void *calloc(size_t count, size_t size)
{
    size_t total;
    return allocate(CALL_CALLOC, 0, __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total);
}

void *realloc(void *block, size_t size)
{
    if (!block || is_early(block)) {
        void *moved = allocate(CALL_REALLOC, 0, size);
        size_t rest = block ? (size_t)(early + EARLY_BYTES - (char *)block) : 0;
        return moved && block ? memmove(moved, block, size < rest ? size : rest) : moved;
    }
    int64_t before = (int64_t)size_of(block);
    void *moved = next.realloc(block, size ? with_tag(size) : 0);
    if (moved || !size)
        count_call(CALL_REALLOC, size);
    count_heap(moved || !size ? -before : 0);
    return size ? tagged(moved, size) : moved;
}

void *reallocarray(void *block, size_t count, size_t size)
{
    size_t total;
    return realloc(block, __builtin_mul_overflow(count, size, &total)
                              ? SIZE_MAX
                              : total); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
}

void free(void *block)
{
    release(CALL_FREE, block);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)))
        return EINVAL;
    void *made = allocate(CALL_ALIGNED, alignment, size);
    *block = made ? made : *block;
    return made ? 0 : ENOMEM;
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return allocate(CALL_ALIGNED, alignment, size);
}

void *memalign(size_t alignment, size_t size)
{
    return allocate(CALL_ALIGNED, alignment, size);
}

void *valloc(size_t size)
{
    return allocate(CALL_ALIGNED, (size_t)getpagesize(), size);
}

void *pvalloc(size_t size)
{
    size_t page = (size_t)getpagesize();
    return allocate(CALL_ALIGNED, page,
                    size > SIZE_MAX - page ? SIZE_MAX : (size + page - 1) / page * page);
}

size_t malloc_usable_size(void *block)
{
    size_t usable = block && !is_early(block) && next.usable_size ? usable_size(block) : 0;
    return usable < TAG_SIZE ? 0 : usable - TAG_SIZE;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* Without memory, C++'s own operator knows what to do: call the handler, and throw. */
static void *new_block(const char *symbol, size_t size, size_t alignment, size_t second,
                       const void *third)
{
    void *block = allocate(CALL_NEW, alignment, size);
    void *(*own)(size_t, size_t, const void *) = block ? NULL : dlsym(RTLD_NEXT, symbol);
    return own ? own(size, second, third) : block;
}

/* By their mangled names. Arguments beyond those that a form has are never looked at. */
#define NEW(name, is_aligned)                                                                      \
    void *name(size_t size, size_t second, const void *third);                                     \
    void *name(size_t size, size_t second, const void *third)                                      \
    {                                                                                              \
        return new_block(#name, size, (is_aligned) ? second : 0, second, third);                   \
    }
#define DELETE(name)                                                                               \
    void name(void *block);                                                                        \
    void name(void *block)                                                                         \
    {                                                                                              \
        release(CALL_DELETE, block);                                                               \
    }
/* clang-format off */
#define OPERATORS(new, delete) \
    NEW(new, false) \
    NEW(new##RKSt9nothrow_t, false) \
    NEW(new##St11align_val_t, true) \
    NEW(new##St11align_val_tRKSt9nothrow_t, true) \
    DELETE(delete) \
    DELETE(delete##m) \
    DELETE(delete##RKSt9nothrow_t) \
    DELETE(delete##St11align_val_t) \
    DELETE(delete##mSt11align_val_t) \
    DELETE(delete##St11align_val_tRKSt9nothrow_t)
/* clang-format on */

OPERATORS(_Znwm, _ZdlPv)
OPERATORS(_Znam, _ZdaPv)
