#ifndef PAPILLON_BASE_UNLIKELY_H
#define PAPILLON_BASE_UNLIKELY_H

#define unlikely(condition) __builtin_expect(!!(condition), 0)

/* Keeps a function out of the short way of its caller. */
#define RARE __attribute__((noinline))

#endif
