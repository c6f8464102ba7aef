/* The native events of the JSON files that PAPILLON_EVENT_FILES names. */
#ifndef PAPILLON_PERF_EVENT_FILE_EVENTS_H
#define PAPILLON_PERF_EVENT_FILE_EVENTS_H

/* Once the core types are known. A file that is missing or faulty gets a warning, not an error. */
int file_events_load(void);
void file_events_release(void);

#endif
