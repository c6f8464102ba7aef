#include "utils/shared/program.h"
#include "utils/shared/timings.h"

#include <papi.h>
#include <stdio.h>

enum { DEFAULT_CALLS = 1000000 };

static const struct program program = {
    .name = "papi_clockres",
    .summary = "measure the cost and the resolution of the timers",
    .description =
        "Calls each timer many times in a row, and sums up the steps between the readings, in the "
        "timer's own unit. The last line of each timer has the mean step, which is the cost of a "
        "call, and the smallest step above 0, which is the resolution. A \"<\" means "
        "that no two readings were equal, so the resolution is finer than a call can show.",
    .options =
        (const struct program_option[]){
            {'t', "iterations", "N", "Take N steps of each timer. The default is 1000000."},
            PROGRAM_JSON_OPTION,
            {0},
        },
};

static const struct timer {
    const char *name;
    long long (*read)(void);
} timers[] = {
    {"PAPI_get_real_cyc", PAPI_get_real_cyc},   {"PAPI_get_real_usec", PAPI_get_real_usec},
    {"PAPI_get_virt_cyc", PAPI_get_virt_cyc},   {"PAPI_get_virt_usec", PAPI_get_virt_usec},
    {"PAPI_get_real_nsec", PAPI_get_real_nsec}, {"PAPI_get_virt_nsec", PAPI_get_virt_nsec},
};

struct finding {
    struct summary steps;
    double resolution; /* 0 if the timer never moved. */
    bool is_upper_bound;
};

/* `steps` has room for count + 1. */
static struct finding examine(const struct timer *timer, long long *steps, size_t count)
{
    size_t moves = 0;
    long long smallest = 0; /* Not the mean move, which one preemption would spoil. */

    /* The first round maps the array's pages. */
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i <= count; i++)
            steps[i] = timer->read();
    }
    for (size_t i = 0; i < count; i++) {
        steps[i] = steps[i + 1] - steps[i];
        moves += steps[i] != 0;
        if (steps[i] > 0 && (smallest == 0 || steps[i] < smallest))
            smallest = steps[i];
    }
    return (struct finding){summarise(steps, count), (double)smallest, moves == count};
}

static void print_finding(const char *name, const struct finding *finding)
{
    const struct summary *steps = &finding->steps;

    printf("%s: min %.3f  max %.3f\n%19saverage %.3f std %.3f\n", name, (double)steps->min,
           (double)steps->max, "", steps->mean, steps->deviation);
    if (finding->resolution == 0)
        printf("%s : did not move; raise --iterations\n", name);
    else
        printf("%s : %7.3f   %c%7.3f\n", name, steps->mean, finding->is_upper_bound ? '<' : ' ',
               finding->resolution);
}

static json_t *finding_json(const char *name, const struct finding *finding)
{
    return json_pack("{ss so so sb}", "name", name, "steps", summary_json(&finding->steps),
                     "resolution",
                     finding->resolution == 0 ? json_null() : json_real(finding->resolution),
                     "resolution_is_upper_bound", finding->is_upper_bound);
}

int main(int argc, char **argv)
{
    size_t count = DEFAULT_CALLS;
    bool json = false;

    for (int id; (id = program_next_option(&program, argc, argv)) != OPTIONS_END;) {
        if (id == 't')
            count = (size_t)program_number_argument(1, MAX_TIMINGS);
        json |= id == OPTION_JSON;
    }

    long long *steps = program_check_memory(calloc(count + 1, sizeof *steps));
    json_t *findings = json ? json_array() : NULL;

    if (!json)
        puts("Clock latency and resolution.\n-----------------------------------------------");
    for (size_t i = 0; i < sizeof timers / sizeof *timers; i++) {
        const struct finding finding = examine(&timers[i], steps, count);

        if (json)
            program_json_append(findings, finding_json(timers[i].name, &finding));
        else
            print_finding(timers[i].name, &finding);
    }
    if (json)
        program_print_json(json_pack("{so}", "timers", findings));
    free(steps);
    return program_finish(EXIT_SUCCESS);
}
