/* Seeded random calls, against a simple model of the state machine and of the counts. */
#include "counting/fake/machine.h"
#include "support/random.h"

enum { HANDLES = 5, SEEDS = 12, STEPS = 2500 };

/* The last one needs no counter. */
static const struct {
    const char *pmu;
    uint64_t config;
} natives[] = {{A57, A57_INSTRUCTIONS}, {A57, A57_L1D_ACCESSES},
               {A57, A57_L1D_REFILLS},  {A57, RAW},
               {A57, RAW + 1},          {A57, RAW + 2},
               {A57, RAW + 3},          {"software", PERF_COUNT_SW_PAGE_FAULTS}};

enum { NATIVES = COUNT_OF(natives), NONE = NATIVES };

static const struct {
    const char *name;
    size_t plus, minus;
} events[] = {{"PAPI_TOT_INS", 0, NONE}, {"PAPI_L1_DCA", 1, NONE}, {"PAPI_L1_DCM", 2, NONE},
              {"PAPI_L1_DCH", 1, 2},     {"r0100", 3, NONE},       {"r0101", 4, NONE},
              {"r0102", 5, NONE},        {"r0103", 6, NONE},       {FAULTS, 7, NONE}};

enum { EVENTS = COUNT_OF(events) };

struct model_set {
    bool exists, is_bound, is_running;
    bool are_counts_known; /* Not after a change to a stopped set. */
    int domain;
    size_t size;
    size_t members[EVENTS];
    long long counts[NATIVES + 1];
};

static struct model_set sets[HANDLES];
static struct random dice;
static unsigned long answers[PAPI_NUM_ERRORS];

static int counters_of(const struct model_set *set)
{
    unsigned used = 0;

    for (size_t i = 0; i < set->size; i++)
        used |= 1U << events[set->members[i]].plus | 1U << events[set->members[i]].minus;
    return __builtin_popcount(used & ((1U << (NATIVES - 1)) - 1));
}

static size_t position_of(const struct model_set *set, size_t event)
{
    size_t i = 0;

    while (i < set->size && set->members[i] != event)
        i++;
    return i;
}

static void clear_counts(struct model_set *set)
{
    memset(set->counts, 0, sizeof set->counts);
    set->are_counts_known = true;
}

static void check_values(const struct model_set *set, const long long *values, long long base)
{
    for (size_t i = 0; i < set->size && set->are_counts_known; i++)
        assert_equal(values[i] - base, set->counts[events[set->members[i]].plus] -
                                           set->counts[events[set->members[i]].minus]);
}

/* True if the call was to succeed. */
#define expect(call, answer) agrees((call), (answer), #call)

static bool agrees(int got, int wanted, const char *call)
{
    if (got != wanted)
        fail_test("%s gave %d, not %d; last error: %s", call, got, wanted, PAPIX_last_error());
    answers[-wanted]++;
    return wanted == PAPI_OK;
}

static int if_changeable(const struct model_set *set, int answer)
{
    return !set->exists ? PAPI_ENOEVST : set->is_running ? PAPI_EISRUN : answer;
}

static int if_bound(const struct model_set *set, int answer)
{
    return !set->exists ? PAPI_ENOEVST : !set->is_bound ? PAPI_ENOCMP : answer;
}

static void create(int handle, struct model_set *set)
{
    if (set->exists)
        return;
    for (handle = 0; sets[handle].exists; handle++)
        continue;
    assert_equal(empty_set(), handle);
    sets[handle] = (struct model_set){.exists = true, .domain = PAPI_DOM_USER};
}

static void destroy(int handle, struct model_set *set)
{
    if (expect(PAPI_destroy_eventset(&handle), if_changeable(set, set->size ? PAPI_EINVAL : 0)))
        *set = (struct model_set){0};
}

static void clean_up(int handle, struct model_set *set)
{
    if (expect(PAPI_cleanup_eventset(handle), if_changeable(set, PAPI_OK)))
        *set = (struct model_set){.exists = true, .domain = PAPI_DOM_USER};
}

static void add(int handle, struct model_set *set)
{
    const size_t event = random_below(&dice, EVENTS);
    const bool is_member = position_of(set, event) < set->size;
    struct model_set grown = *set;

    if (!is_member)
        grown.members[grown.size++] = event;
    grown.is_bound = true;
    grown.are_counts_known = false;
    if (expect(PAPI_add_event(handle, code_of(events[event].name)),
               if_changeable(set, is_member || counters_of(&grown) > A57_COUNTERS ? PAPI_ECNFLCT
                                                                                  : PAPI_OK)))
        *set = grown;
}

static void take_out(int handle, struct model_set *set)
{
    const size_t event = random_below(&dice, EVENTS);
    const size_t position = position_of(set, event);

    if (!expect(PAPI_remove_named_event(handle, events[event].name),
                if_changeable(set, position < set->size ? PAPI_OK : PAPI_EINVAL)))
        return;
    set->size--;
    memmove(&set->members[position], &set->members[position + 1],
            (set->size - position) * sizeof set->members[0]);
    set->are_counts_known = false;
}

static void change_domain(int handle, struct model_set *set)
{
    const int domain = 1 + (int)random_below(&dice, PAPI_DOM_USER | PAPI_DOM_KERNEL);

    if (expect(set_domain(handle, domain), if_changeable(set, PAPI_OK))) {
        set->domain = domain;
        set->are_counts_known = false;
    }
}

static void start(int handle, struct model_set *set)
{
    int needed = counters_of(set);

    for (size_t i = 0; i < HANDLES; i++)
        needed += sets[i].is_running ? counters_of(&sets[i]) : 0;

    const int answer = set->size == 0 ? PAPI_EINVAL : needed > A57_COUNTERS ? PAPI_ECNFLCT : 0;

    if (expect(PAPI_start(handle), if_bound(set, if_changeable(set, answer)))) {
        set->is_running = true;
        clear_counts(set);
    }
}

static void stop(int handle, struct model_set *set)
{
    long long values[EVENTS];

    if (expect(PAPI_stop(handle, values), if_bound(set, set->is_running ? 0 : PAPI_ENOTRUN))) {
        set->is_running = false;
        check_values(set, values, 0);
    }
}

static void accumulate(int handle, struct model_set *set)
{
    long long values[EVENTS];

    for (size_t i = 0; i < EVENTS; i++)
        values[i] = 1000;
    if (expect(PAPI_accum(handle, values), if_bound(set, PAPI_OK))) {
        check_values(set, values, 1000);
        clear_counts(set);
    }
}

static void reset(int handle, struct model_set *set)
{
    if (expect(PAPI_reset(handle), if_bound(set, PAPI_OK)))
        clear_counts(set);
}

static void inspect(int handle, struct model_set *set)
{
    long long values[EVENTS];
    int codes[EVENTS];
    int count = EVENTS;

    if (expect(PAPI_read(handle, values), if_bound(set, PAPI_OK)))
        check_values(set, values, 0);
    if (!expect(PAPI_list_events(handle, codes, &count), set->exists ? PAPI_OK : PAPI_ENOEVST))
        return;
    assert_equal(state_of(handle), set->is_running ? PAPI_RUNNING : PAPI_STOPPED);
    assert_equal(count, set->size);
    for (int i = 0; i < count; i++)
        assert_equal(codes[i], code_of(events[set->members[i]].name));
}

static void let_events_happen(void)
{
    const size_t native = random_below(&dice, NATIVES);
    const uint64_t count = random_next(&dice) >> (28 + random_below(&dice, 36));
    const int mode = random_one_in(&dice, 3) ? PAPI_DOM_KERNEL : PAPI_DOM_USER;

    (mode == PAPI_DOM_USER ? fake_occur : fake_occur_in_kernel)(natives[native].pmu,
                                                                natives[native].config, count);
    fake_run(random_below(&dice, TURN));
    if (random_one_in(&dice, 8))
        fake_migrate((unsigned)random_below(&dice, 4));
    for (size_t i = 0; i < HANDLES; i++)
        if (sets[i].is_running && sets[i].domain & mode)
            sets[i].counts[native] += (long long)count;
}

static void run_sequence(uint64_t seed)
{
    static void (*const calls[])(int, struct model_set *) = {
        create, create, destroy, add,  add,  add,        add,   add,     take_out,
        start,  start,  start,   stop, stop, accumulate, reset, inspect, change_domain};

    dice = random_seeded(seed);
    memset(sets, 0, sizeof sets);
    boot(&fake_cortex_a57);
    fake_set_paranoid(1);
    fake_set_user_reads(seed % 3 > 0);
    fake_set_user_time(seed % 3 > 1);
    init_library();
    for (int step = 0; step < STEPS; step++) {
        const int handle = (int)random_below(&dice, HANDLES);

        (random_one_in(&dice, 40) ? clean_up : random_pick(&dice, calls))(handle, &sets[handle]);
        let_events_happen();
        inspect(handle, &sets[handle]);
        if (random_one_in(&dice, 1000)) {
            PAPI_shutdown();
            assert_equal(fake_statistics().open_events, 0);
            init_library();
            memset(sets, 0, sizeof sets);
        }
    }
}

CASE(random_calls_agree_with_the_model)
{
    static const int codes[] = {PAPI_OK,      PAPI_EINVAL, PAPI_ECNFLCT, PAPI_ENOTRUN,
                                PAPI_ENOEVST, PAPI_EISRUN, PAPI_ENOCMP};

    for (uint64_t seed = 0; seed < SEEDS; seed++)
        run_sequence(seed);
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        assert_true(answers[-codes[i]] >= 100);
}
