/* Small loops for which it is known what each preset should count. */
#ifndef PAPILLON_UTILS_VALIDATE_KERNEL_H
#define PAPILLON_UTILS_VALIDATE_KERNEL_H

#include "presets/preset_list.h"

#include <papi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A run's rounds are a multiple of this. */
enum { KERNEL_ROUND_STEP = 8192 };

/* How closely a right count follows an answer. trial.c has the limits. */
enum accuracy {
    NO_ANSWER,
    ARCHITECTURAL, /* The program alone decides it. */
    APPROXIMATE,   /* The CPU has a say: replacement, prediction, fusion. */
    PREFETCHED,    /* Prefetchers may add as much again. */
    FETCHED,       /* The front end also fetches down paths that it then drops. */
    LOWER_BOUND
};

struct answer {
    enum accuracy accuracy;
    double per_round;
};

/* Places `stride` bytes apart, which a kernel visits in a scrambled order, lap after lap. */
struct walk {
    size_t stride;
    unsigned log2_places;
    bool wants_huge_pages;
    unsigned char *memory; /* Once prepared. */
    uint64_t position;
    void *next;
};

struct kernel {
    const char *name;
    bool (*prepare)(struct walk *walk); /* May be NULL. Sets errno if it fails. */
    void (*run)(struct walk *walk, uint64_t rounds);
    struct walk walk;
    struct answer answers[PRESET_COUNT];
};

#define kernel_answer(kernel, preset, accuracy, per_round) \
    ((kernel)->answers[PAPI_##preset##_idx] = (struct answer){(accuracy), (per_round)})

typedef void kernel_visitor(void *context, struct kernel *kernel);

/* Each offers those of its kernels that this machine can run. */
void visit_instruction_kernels(kernel_visitor *visit, void *context);
void visit_cache_kernels(const PAPI_mh_info_t *caches, kernel_visitor *visit, void *context);

#endif
