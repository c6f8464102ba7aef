/* What the files of libsde ask of one another about each form of event. */
#ifndef PAPILLON_SDE_FORMS_H
#define PAPILLON_SDE_FORMS_H

#include "sde/registry.h"

/* counters.c */
void sde_listen(struct sde_event *event, struct sde_listener *listener);
void sde_stop_listening(struct sde_event *event, struct sde_listener *listener,
                        bool in_forked_child);

/* values.c: the members of struct sde_tool of the same names. */
struct sde_nature sde_nature(struct sde_event *event);
int sde_read(struct sde_event *event, const struct sde_baselines *baselines, long long *value);
int sde_take_baselines(struct sde_event *event, struct sde_baselines **baselines);
int sde_write(struct sde_event *event, long long value);

/* Each gives memory from malloc, or NULL if the event is empty. The caller holds the event. */
int sde_recorder_copy(struct sde_event *recorder, void **copy);
int sde_recorder_quantile(struct sde_event *quantile, void **copy);
int sde_counting_set_copy(struct sde_event *set, void **copy);

/* The event has no form and no user any more. */
void sde_counting_set_free(struct sde_event *set);
void sde_group_free(struct sde_event *group);

/* upstream_tool.c */
void sde_upstream_announce(const struct sde_event *event, long long count);

#endif
