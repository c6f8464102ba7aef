#ifndef PAPILLON_OS_THREAD_KEY_H
#define PAPILLON_OS_THREAD_KEY_H

#include <pthread.h>
#include <stdint.h>

/* Tells live threads apart in one instruction. It is a multiple of 8, and never 0. A new thread
 * may get the key of one that has exited. */
static inline uintptr_t thread_key(void)
{
    uintptr_t key;

#if defined(__x86_64__)
    __asm__("mov %%fs:0, %0" : "=r"(key));
#elif defined(__aarch64__)
    __asm__("mrs %0, tpidr_el0" : "=r"(key));
#else
    key = (uintptr_t)pthread_self();
#endif
    return key;
}

#endif
