/* One thread's regions: its counters, and what its visits add to its paths. */
#ifndef PAPILLON_REGIONS_RECORDER_H
#define PAPILLON_REGIONS_RECORDER_H

#include "regions/paths.h"
#include "regions/selection.h"
#include "regions/visit_log.h"

#include <time.h>

enum { REGION_MAX_READINGS = 1000 };

struct recorder {
    struct path *current;
    struct path **guess; /* Where the path that will probably be begun next is noted. */
    /* Nothing below asks for more than adding whole numbers, so the short way will do. */
    bool is_plain;
    struct event_set *set; /* NULL: time only. Changed under the library lock. */
    uint64_t *after;
    long long *values; /* One for each column. */
    PAPIX_quality_t *quality;

    const struct selection *selection;
    struct path_tree tree;
    struct visit_log *log; /* NULL unless single visits are kept. */
    int64_t logged_visits;
    size_t skipped_depth; /* Begins past a limit, whose ends are still to come. */
    bool is_suspended;    /* The counters were given up; the next begin takes them again. */
    bool counts_process;

    pid_t thread_id;
    clockid_t cpu_clock;
    bool has_exited;
    int64_t cpu_before_ns; /* The thread's CPU time when the process began its first region, */
    int64_t cpu_at_exit_ns;
    struct recorder *next;
};

/* For the calling thread. Takes over the running set, which may be NULL. NULL if memory is short.
 */
struct recorder *recorder_create(const struct selection *selection, struct event_set *set,
                                 struct visit_file *visits /* or NULL */);

int recorder_begin(struct recorder *recorder, const char *name);
int recorder_read(struct recorder *recorder, const char *name);
int recorder_end(struct recorder *recorder, const char *name);

/* Ends what is open, and reports that `occasion` came first. */
void recorder_end_all(struct recorder *recorder, const char *occasion);

/* Only reports it, so any thread may call this. */
void recorder_report_open(const struct recorder *recorder, const char *occasion);

/* Both under the library lock. Open regions keep what they have counted so far. */
void recorder_suspend(struct recorder *recorder);
void recorder_resume(struct recorder *recorder, struct event_set *set);

#endif
