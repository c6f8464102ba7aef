/* The calls on an open event. */
#include "fake/model.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

static int enter_with_event(enum fake_call call, int descriptor, struct fake_event **event)
{
    model_lock();

    const int error = model_enter(call);

    *event = event_of_descriptor(descriptor);
    return *event ? error : EBADF;
}

struct record {
    unsigned char *bytes;
    size_t capacity, size;
};

static void put(struct record *record, uint64_t word)
{
    if (record->size + sizeof word <= record->capacity)
        memcpy(record->bytes + record->size, &word, sizeof word);
    record->size += sizeof word;
}

static void put_times(struct record *record, uint64_t format, const struct fake_event *event)
{
    if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
        put(record, event->enabled_ns);
    if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
        put(record, event->running_ns);
}

static void put_event(struct record *record, const struct fake_event *event)
{
    const uint64_t format = event->attr.read_format;
    uint64_t member_count = 0;

    if (!(format & PERF_FORMAT_GROUP)) {
        put(record, event->count);
        put_times(record, format, event);
        if (format & PERF_FORMAT_ID)
            put(record, event->id);
        return;
    }
    FOR_EACH_MEMBER (member, event->leader)
        member_count++;
    put(record, member_count);
    put_times(record, format, event->leader);
    FOR_EACH_MEMBER (member, event->leader) {
        put(record, member->count);
        if (format & PERF_FORMAT_ID)
            put(record, member->id);
    }
}

ssize_t kernel_perf_read(int descriptor, void *buffer, size_t size)
{
    struct record record = {buffer, size, 0};
    struct fake_event *event;
    int error = enter_with_event(FAKE_READ, descriptor, &event);

    if (!error && event->state != STATE_ERROR)
        put_event(&record, event);
    if (record.size > size)
        error = ENOSPC;
    return model_leave(error) ? (ssize_t)record.size : -1;
}

static void switch_event(struct fake_event *event, unsigned long request)
{
    if (request == PERF_EVENT_IOC_RESET)
        event->count = 0;
    else if (request == PERF_EVENT_IOC_ENABLE && event->state <= STATE_OFF)
        event->state = STATE_INACTIVE;
    else if (request == PERF_EVENT_IOC_DISABLE && event->state > STATE_OFF)
        event->state = STATE_OFF;
}

static int set_period(struct fake_event *event, const uint64_t *period)
{
    if (!event->attr.sample_period || *period == 0 || *period >> 63)
        return EINVAL;
    event->attr.sample_period = event->period_left = *period;
    program_counter(event);
    return 0;
}

static int control(struct fake_event *event, unsigned long request, unsigned long argument)
{
    switch (request) {
    case PERF_EVENT_IOC_ENABLE:
    case PERF_EVENT_IOC_DISABLE:
    case PERF_EVENT_IOC_RESET:
        FOR_EACH_MEMBER (member, event->leader)
            if (member == event || argument & PERF_IOC_FLAG_GROUP)
                switch_event(member, request);
        schedule(event->context);
        return 0;
    case PERF_EVENT_IOC_PERIOD:
        return set_period(event, (const uint64_t *)argument);
    default:
        return ENOTTY;
    }
}

int kernel_perf_ioctl(int descriptor, unsigned long request, unsigned long argument)
{
    struct fake_event *event;
    const int error = enter_with_event(FAKE_IOCTL, descriptor, &event);

    return model_leave(error ? error : control(event, request, argument)) ? 0 : -1;
}

int kernel_perf_signal(int descriptor, int signal, pid_t thread)
{
    struct fake_event *event;
    const int error = enter_with_event(FAKE_SIGNAL, descriptor, &event);

    if (!error) {
        event->signal = signal;
        event->signalled_thread = thread;
    }
    return model_leave(error) ? 0 : -1;
}

static int map_page(struct fake_event *event)
{
    const size_t size = (size_t)getpagesize();

    if (event->attr.inherit && event->cpu == -1)
        return EINVAL;
    if (event->page)
        model_panic("an event was mapped twice");

    void *page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (page == MAP_FAILED)
        return errno;
    madvise(page, size, MADV_DONTFORK);
    event->page = page;
    program_counter(event);
    model.statistics.mapped_pages++;
    return 0;
}

const struct perf_event_mmap_page *kernel_perf_map(int descriptor)
{
    struct fake_event *event;
    const int error = enter_with_event(FAKE_MAP, descriptor, &event);

    return model_leave(error ? error : map_page(event)) ? event->page : NULL;
}

/* The members of a leader that goes become groups of their own. */
static void leave_group(struct fake_event *event)
{
    if (event->leader != event) {
        struct fake_event *before = event->leader;

        while (before->next_member != event)
            before = before->next_member;
        before->next_member = event->next_member;
        return;
    }
    unlink_group(event);
    for (struct fake_event *member = event->next_member, *next; member; member = next) {
        next = member->next_member;
        member->leader = member;
        member->next_member = NULL;
        append_group(member);
    }
}

static void release_if_unused(struct fake_event *event)
{
    if (event->descriptor >= 0 || event->page)
        return;
    leave_group(event);
    event->id = 0;
    model.statistics.open_events--;
    schedule(event->context);
}

void kernel_perf_close(int descriptor)
{
    model_lock();

    struct fake_event *event = event_of_descriptor(descriptor);

    if (!event)
        model_panic("a descriptor that is not an open event was closed");
    close(descriptor);
    event->descriptor = -1;
    release_if_unused(event);
    model_unlock();
}

void kernel_perf_unmap(const struct perf_event_mmap_page *page)
{
    struct fake_event *event = model_events;

    model_lock();
    while (event < model_events + model.slots_used && !(event->id && event->page == page))
        event++;
    if (!page || event == model_events + model.slots_used)
        model_panic("a page that is not mapped in this process was unmapped");
    munmap(event->page, (size_t)getpagesize());
    event->page = NULL;
    model.statistics.mapped_pages--;
    release_if_unused(event);
    model_unlock();
}
