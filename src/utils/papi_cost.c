#include "utils/shared/events.h"
#include "utils/shared/program.h"
#include "utils/shared/timings.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { DEFAULT_CALLS = 1000000, DEFAULT_BINS = 100, MAX_BINS = 10000 };
enum { DEFAULT_EVENT_COUNT = 2, DEVIATIONS = 10, BAR_WIDTH = 60 };

static const struct program program = {
    .name = "papi_cost",
    .summary = "time start, stop, read, accum and reset",
    .operands = "[EVENT]...",
    .description =
        "Times each call many times on a set of the given events. With none given it takes "
        "PAPI_TOT_CYC and PAPI_TOT_INS, or two software events on a machine that can't count "
        "those, and also times the reading of derived presets.\n\n"
        "A \"cycle\" is a tick of PAPI_get_real_cyc, which has a constant rate. Each time includes "
        "the loop latency, which is shown first.",
    .options =
        (const struct program_option[]){
            {'t', "iterations", "N", "Time each call N times. The default is 1000000."},
            {'p', "percentiles", NULL, "Show the quartiles and the 99th percentile."},
            {'s', "deviations", NULL,
             "Show how many calls were more than 1 to 10 standard deviations above the mean."},
            {'d', "distribution", NULL, "Show a histogram."},
            {'b', "bins", "N", "Give the histogram N bins. The default is 100."},
            PROGRAM_JSON_OPTION,
            {0},
        },
};

struct report {
    long long *ticks;
    size_t count;
    size_t bins;
    bool shows_percentiles, shows_deviations, shows_distribution;
    json_t *costs; /* NULL for text. */
};

static const int percentiles[] = {25, 50, 75, 99};

static int compare_ticks(const void *left, const void *right)
{
    const long long a = *(const long long *)left;
    const long long b = *(const long long *)right;

    return (a > b) - (a < b);
}

/* By nearest rank; the ticks must be sorted. */
static long long percentile(const struct report *report, int percent)
{
    return report->ticks[((uint64_t)report->count * (uint64_t)percent + 99) / 100 - 1];
}

static void print_deviations(const struct report *report, const struct summary *summary)
{
    puts("\nCalls more than 1 to 10 standard deviations above the mean");
    for (int multiple = 1; multiple <= DEVIATIONS; multiple++) {
        size_t above = 0;

        for (size_t i = 0; i < report->count; i++)
            above += (double)report->ticks[i] > summary->mean + multiple * summary->deviation;
        printf("  %zu%c", above, multiple < DEVIATIONS ? '\t' : '\n');
    }
}

static void print_distribution(const struct report *report, const struct summary *summary)
{
    const long long width = (summary->max - summary->min) / (long long)report->bins + 1;
    size_t *counts = program_check_memory(calloc(report->bins, sizeof *counts));

    for (size_t i = 0; i < report->count; i++)
        counts[(report->ticks[i] - summary->min) / width]++;
    puts("\nCost distribution profile\n");
    for (size_t bin = 0; bin < report->bins; bin++) {
        const int stars = (int)ceil((double)counts[bin] * BAR_WIDTH / (double)report->count);

        printf("%8lld:", summary->min + (long long)bin * width);
        for (int i = 0; i < stars; i++)
            putchar('*');
        printf(" %zu\n", counts[bin]);
    }
    free(counts);
}

static void print_cost(const struct report *report, const char *title,
                       const struct summary *summary)
{
    printf("\nTotal cost for %s over %zu iterations\n", title, report->count);
    printf("min cycles   : %lld\nmax cycles   : %lld\nmean cycles  : %f\nstd deviation: %f\n",
           summary->min, summary->max, summary->mean, summary->deviation);
    for (size_t i = 0; report->shows_percentiles && i < sizeof percentiles / sizeof(int); i++)
        printf("%d%% cycles   : %lld\n", percentiles[i], percentile(report, percentiles[i]));
    if (report->shows_deviations)
        print_deviations(report, summary);
    if (report->shows_distribution)
        print_distribution(report, summary);
}

static json_t *cost_json(const struct report *report, const char *title,
                         const struct summary *summary)
{
    json_t *cost = program_json_set(summary_json(summary), "name", json_string(title));

    for (size_t i = 0; i < sizeof percentiles / sizeof *percentiles; i++) {
        char key[PAPI_MIN_STR_LEN];

        snprintf(key, sizeof key, "p%d", percentiles[i]);
        program_json_set(cost, key, json_integer(percentile(report, percentiles[i])));
    }
    return cost;
}

static void measure(const struct report *report, const char *title, enum timed_call call, int set)
{
    time_calls(call, set, report->ticks, report->count);
    qsort(report->ticks, report->count, sizeof *report->ticks, compare_ticks);

    const struct summary summary = summarise(report->ticks, report->count);

    if (report->costs)
        program_json_append(report->costs, cost_json(report, title, &summary));
    else
        print_cost(report, title, &summary);
}

static void measure_calls(const struct report *report, int set)
{
    static const char *const names[] = {
        [TIMED_START_STOP] = "PAPI_start/stop", [TIMED_READ] = "PAPI_read",
        [TIMED_READ_TS] = "PAPI_read_ts",       [TIMED_ACCUM] = "PAPI_accum",
        [TIMED_RESET] = "PAPI_reset",
    };
    const int events = PAPI_num_events(set);

    measure(report, "loop latency", TIMED_NOTHING, set);
    for (enum timed_call call = TIMED_START_STOP; call <= TIMED_RESET; call++) {
        char title[PAPI_MIN_STR_LEN];

        snprintf(title, sizeof title, "%s (%d counter%s)", names[call], events,
                 events == 1 ? "" : "s");
        measure(report, title, call, set);
    }
}

/* Times the first available preset whose formula is, or is not, more than a sum or difference. */
static void measure_derived(const struct report *report, bool is_postfix, int set)
{
    for (struct event_walk walk = walk_presets(); walk_next(&walk);) {
        PAPI_event_info_t info;

        program_check(PAPI_get_event_info(walk.code, &info));
        if (!is_derived(&info) || (strcmp(info.derived, "DERIVED_POSTFIX") == 0) != is_postfix ||
            !event_verdict(walk.code, PAPI_NULL).is_countable)
            continue;
        program_check(PAPI_cleanup_eventset(set));
        program_check(PAPI_add_event(set, walk.code));
        if (!report->costs)
            printf("\nEvents: %s\n", info.symbol);
        measure(report,
                is_postfix ? "PAPI_read (1 derived_postfix counter)"
                           : "PAPI_read (1 derived_[add|sub] counter)",
                TIMED_READ, set);
        return;
    }
}

static const char *const *default_events(void)
{
    static const char *const presets[DEFAULT_EVENT_COUNT] = {"PAPI_TOT_CYC", "PAPI_TOT_INS"};
    static const char *const software[DEFAULT_EVENT_COUNT] = {"perf::TASK-CLOCK",
                                                              "perf::PAGE-FAULTS"};

    if (PAPI_query_named_event(presets[0]) == PAPI_OK &&
        PAPI_query_named_event(presets[1]) == PAPI_OK)
        return presets;
    program_warn("timing software events instead of presets: %s", error_text());
    return software;
}

int main(int argc, char **argv)
{
    struct report report = {.count = DEFAULT_CALLS, .bins = DEFAULT_BINS};
    bool json = false;

    for (int id; (id = program_next_option(&program, argc, argv)) != OPTIONS_END;) {
        if (id == 't')
            report.count = (size_t)program_number_argument(1, MAX_TIMINGS);
        if (id == 'b')
            report.bins = (size_t)program_number_argument(1, MAX_BINS);
        report.shows_percentiles |= id == 'p';
        report.shows_deviations |= id == 's';
        report.shows_distribution |= id == 'd';
        json |= id == OPTION_JSON;
    }
    /* PAPI's test scripts pass this word, and its papi_cost ignores it. */
    if (optind < argc && strcmp(argv[optind], "TESTS_QUIET") == 0)
        optind++;
    program_check(PAPI_library_init(PAPI_VER_CURRENT));

    const bool has_names = optind < argc;
    const char *const *names = has_names ? (const char *const *)argv + optind : default_events();
    const int count = has_names ? argc - optind : DEFAULT_EVENT_COUNT;
    const int set = set_of_names(names, count);
    json_t *document =
        json ? json_pack("{sI s[] s[]}", "iterations", (json_int_t)report.count, "events", "costs")
             : NULL;

    report.ticks = program_check_memory(calloc(report.count, sizeof *report.ticks));
    report.costs = json ? json_object_get(program_check_json(document), "costs") : NULL;
    for (int i = 0; i < count; i++) {
        if (json)
            program_json_append(json_object_get(document, "events"), json_string(names[i]));
        else
            printf("%s%s%s", i == 0 ? "Events: " : "", names[i], i + 1 < count ? ", " : "\n");
    }
    measure_calls(&report, set);
    if (!has_names) {
        measure_derived(&report, true, set);
        measure_derived(&report, false, set);
    }
    if (json)
        program_print_json(document);
    free(report.ticks);
    return program_finish(EXIT_SUCCESS);
}
