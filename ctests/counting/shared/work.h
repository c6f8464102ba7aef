/* Known amounts of work for a real kernel to count, and what that kernel permits. */
#ifndef PAPILLON_COUNTING_WORK_H
#define PAPILLON_COUNTING_WORK_H

#include "counting/shared/cases.h"

#include <pthread.h>
#include <stdbool.h>
#include <sys/types.h>

/* Causes exactly that many page faults, each at the same instruction. */
void touch_pages(size_t count);

/* Where in the code that instruction may be. */
enum { TOUCHING_CODE_SIZE = 512 };
char *touching_code(void);

/* Code, stack and data fault too when first used, and after a fork; so does a sanitizer's memory.
 */
enum { STRAY_FAULTS = IS_SANITIZED ? 450 : 90 };
#define assert_faults(value, pages) assert_between(value, pages, (pages) + STRAY_FAULTS)

/* For counts of code that has run before. */
#define assert_exact_faults(value, pages) \
    assert_between(value, pages, (pages) + (IS_SANITIZED ? STRAY_FAULTS : 0))

/* Computes until the thread has used that much more CPU time. */
void spin(long long nanoseconds);
long long thread_time(void);

/* A thread or a forked process that touches pages when it is told to. */
struct worker {
    pid_t id;
    bool is_process;
    pthread_t thread;
    int orders[2], replies[2];
};

void worker_start_thread(struct worker *worker);
void worker_start_process(struct worker *worker);
void worker_touch_pages(const struct worker *worker, size_t count);
void worker_end(struct worker *worker);
void touch_pages_in_new_thread(size_t count);
void touch_pages_in_new_process(size_t count);

/* Runs `body` in a new thread, to its end. */
void in_thread(void *(*body)(void *), void *argument);

/* Asked of the kernel directly, so that no fault of the library can make a test skip. */
bool kernel_counts_user_mode(void);
bool kernel_counts_kernel_mode(void);
bool kernel_counts_cpus(void);
bool kernel_counts_instructions(void);
bool kernel_offers_user_reads(void);

/* Skips the case unless the kernel counts user mode. */
void need_counters(void);

#endif
