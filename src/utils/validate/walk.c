#include "utils/validate/walk.h"

#include "utils/validate/loops.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static uint64_t place_count(const struct walk *walk)
{
    return UINT64_C(1) << walk->log2_places;
}

static size_t span(const struct walk *walk)
{
    return walk->stride << walk->log2_places;
}

/* Each step maps the numbers below 2^bits onto themselves, one to one. */
static inline uint64_t scramble(uint64_t index, unsigned bits)
{
    const uint64_t mask = (UINT64_C(1) << bits) - 1;

    index = index * UINT64_C(0x9e3779b97f4a7c15) & mask;
    index ^= index >> (bits + 1) / 2;
    index = index * UINT64_C(0xbf58476d1ce4e5b9) & mask;
    return index ^ index >> (bits + 1) / 2;
}

static unsigned char *place(const struct walk *walk, uint64_t index)
{
    return walk->memory + scramble(index, walk->log2_places) * walk->stride;
}

static bool map(struct walk *walk)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const uint64_t touched = place_count(walk) * (walk->stride < page ? walk->stride : page);

    if (touched / page > (uint64_t)sysconf(_SC_PHYS_PAGES) / 2) {
        errno = ENOMEM;
        return false;
    }

    void *memory = mmap(NULL, span(walk), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (memory == MAP_FAILED)
        return false;
    /* Table walks go through the caches too. This fails only where there are no huge pages. */
    madvise(memory, span(walk), walk->wants_huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    walk->memory = memory;
    return true;
}

void walk_release(struct walk *walk)
{
    if (walk->memory)
        munmap(walk->memory, span(walk));
    walk->memory = NULL;
}

bool walk_prepare_loads(struct walk *walk)
{
    if (!map(walk))
        return false;
    for (uint64_t i = 0; i < place_count(walk); i++)
        *(void **)(void *)place(walk, i) = place(walk, i + 1);
    walk->next = place(walk, 0);
    walk_load(walk, place_count(walk)); /* Pushes out the dirty lines. */
    return true;
}

void walk_load(struct walk *walk, uint64_t rounds)
{
    void *next = walk->next;

    while (rounds-- > 0)
        next = *(void *volatile *)next;
    walk->next = next;
}

bool walk_prepare_stores(struct walk *walk)
{
    if (!map(walk))
        return false;
    walk_store(walk, 2 * place_count(walk)); /* In the first lap the kernel clears whole pages. */
    return true;
}

void walk_store(struct walk *walk, uint64_t rounds)
{
    const struct walk copy = *walk; /* Stays in registers, where no store can alias it. */

    for (uint64_t i = copy.position; i < copy.position + rounds; i++)
        *(volatile unsigned char *)place(&copy, i) = 1;
    walk->position += rounds;
}

bool walk_prepare_jumps(struct walk *walk)
{
    if (span(walk) > CODE_JUMP_REACH) {
        errno = ENOTSUP;
        return false;
    }
    if (!map(walk))
        return false;
    for (uint64_t i = 0; i < place_count(walk); i++)
        if (!write_code_block(place(walk, i),
                              i + 1 < place_count(walk) ? place(walk, i + 1) : NULL))
            return false;
    return mprotect(walk->memory, span(walk), PROT_READ | PROT_EXEC) == 0;
}

void walk_jump(struct walk *walk, uint64_t rounds)
{
    const unsigned char *first = place(walk, 0);
    void (*lap)(void);

    memcpy(&lap, &first, sizeof lap); /* ISO C has no cast from data to code. */
    for (uint64_t laps = rounds >> walk->log2_places; laps > 0; laps--)
        lap();
}
