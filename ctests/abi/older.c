/* A program as it was compiled against PAPI 7.0 or 7.1, so it has that header's numbers and
 * layouts, and not ours. Under papi_sim there are presets to list. */
#include "support/child.h"
#include "support/files.h"
#include "support/testing.h"

#include <stdbool.h>
#include <stdio.h>

enum {
    VERSION = 7 << 24 | OLDER_MINOR << 16,
    OK = 0,
    INVALID = -1,
    NO_EVENT = -7,
    LIB_VERSION = 21,
    COMPONENTINFO = 22,
    ENUM_EVENTS = 0,
    ENUM_FIRST = 1,
    ENUM_AVAIL = 2,
    ENUM_INS = 4,
    ENUM_FP = 14,
    ENUM_UMASKS = 15,
    NATIVE_MASK = 0x40000000,
    PRESET_MASK = INT32_MIN,
    PRESET_COUNT = 108,
    FP_OPS = PRESET_MASK | 0x66
};

struct event_info {
    unsigned event_code;
    char symbol[1024], short_descr[64], long_descr[1024];
    int component_index;
    char units[64];
    int location, data_type, value_type, timescope, update_type, update_freq;
    unsigned count, event_type;
    char derived[64], postfix[256];
    unsigned code[12];
    char name[12][256], note[1024];
};

struct component_info {
    char name[128], short_name[64], description[128], version[64], support_version[64];
    char kernel_version[64], disabled_reason[1024];
    int disabled, initialized, index, counters, multiplexed_counters, presets, natives;
    int default_domain, domains, default_granularity, granularities, signal, type;
    char *pmu_names[80];
    int reserved[8];
    unsigned hardware_intr : 1, precise_intr : 1, posix1b_timers : 1, others : 29;
};

union option {
    char room[264];
    const struct component_info *component;
};

#ifdef __LP64__
_Static_assert(sizeof(struct event_info) == 6680, "as in PAPI 7.0");
_Static_assert(sizeof(struct component_info) == 2272, "as in PAPI 7.0");
_Static_assert(offsetof(struct component_info, initialized) == 1540, "as in PAPI 7.0");
_Static_assert(offsetof(struct component_info, pmu_names) == 1592, "as in PAPI 7.0");
#endif

int PAPI_library_init(int version);
int PAPI_get_opt(int option, union option *value);
int PAPI_get_cmp_opt(int option, union option *value, int component);
int PAPI_get_event_info(int code, struct event_info *info);
const struct component_info *PAPI_get_component_info(int component);
int PAPI_num_components(void);
int PAPI_num_cmp_hwctrs(int component);
int PAPI_enum_event(int *code, int modifier);
int PAPI_enum_cmp_event(int *code, int modifier, int component);
int PAPI_query_event(int code);
int PAPI_hl_region_begin(const char *region);
int PAPI_hl_region_end(const char *region);
const char *PAPIX_last_error(void);
void papif_library_init_(int *check);
void papif_enum_event_(int *code, const int *modifier, int *check);

static bool is_simulated;
static const char *own_path;

TEST(takes_its_own_version_and_names_both_otherwise)
{
    char own[32];
    int check = VERSION;

    snprintf(own, sizeof own, "this library is 7.%d", OLDER_MINOR);
    assert_equal(PAPI_library_init(7 << 24 | 2 << 16), INVALID);
    assert_contains(PAPIX_last_error(), "asks for PAPI 7.2");
    assert_contains(PAPIX_last_error(), own);
    assert_equal(PAPI_library_init(VERSION ^ 1 << 16), INVALID);
    assert_equal(PAPI_library_init(VERSION), VERSION);
    assert_equal(PAPI_get_opt(LIB_VERSION, NULL), VERSION);
    assert_equal(PAPI_get_cmp_opt(LIB_VERSION, NULL, 0), VERSION);
    papif_library_init_(&check);
    assert_equal(check, VERSION);
}

TEST(writes_no_more_than_the_old_event_info)
{
    enum { GROWTH = 23068 - 6680, MARK = 0x5a };
    static struct {
        struct event_info info;
        char after[GROWTH];
    } frame;

    memset(&frame, MARK, sizeof frame);
    assert_equal(PAPI_get_event_info(FP_OPS, &frame.info), OK);
    for (size_t i = 0; i < GROWTH; i++)
        assert_equal(frame.after[i], MARK);
    assert_string_equal(frame.info.symbol, "PAPI_FP_OPS");
    assert_equal(frame.info.note[sizeof frame.info.note - 1], 0);
    assert_true(frame.info.event_type & 1 << ENUM_FP);
    assert_equal(frame.info.event_type >> ENUM_FP, 1);
    assert_equal(PAPI_get_event_info(FP_OPS, NULL), INVALID);
}

TEST(gives_components_in_the_old_layout)
{
    int with_pmus = 0;

    for (int i = 0; i < PAPI_num_components(); i++) {
        const struct component_info *info = PAPI_get_component_info(i);
        union option option;

        assert_equal(info->index, i);
        assert_equal(PAPI_get_cmp_opt(COMPONENTINFO, &option, i), OK);
        assert_ptr_equal(option.component, info);
        assert_equal(info->disabled != OK, info->disabled_reason[0] != '\0');
        assert_equal(info->initialized, info->disabled == OK);
        if (info->disabled)
            continue;
        assert_equal(info->counters, PAPI_num_cmp_hwctrs(i));
        assert_equal(info->default_domain, 1);
        assert_true(info->posix1b_timers && !info->precise_intr);
        with_pmus += info->pmu_names[0] && strlen(info->pmu_names[0]) > 0;
    }
    assert_true(with_pmus > 0 || PAPI_get_component_info(0)->disabled);
    assert_null(PAPI_get_component_info(PAPI_num_components()));

    union option option;

    assert_equal(PAPI_get_opt(COMPONENTINFO, &option), OK);
    assert_string_equal(option.component->name, is_simulated ? "sim" : "perf_event");
}

static int count_presets_after_the_first(int modifier, unsigned category_bit)
{
    int code = PRESET_MASK;
    int count = 0;
    int status;

    while ((status = PAPI_enum_event(&code, modifier)) == OK) {
        struct event_info info;

        assert_equal(PAPI_get_event_info(code, &info), OK);
        assert_equal(info.event_type & category_bit, category_bit);
        assert_true(modifier != ENUM_AVAIL || PAPI_query_event(code) == OK);
        count++;
    }
    assert_equal(status, NO_EVENT);
    return count;
}

TEST(lists_presets_by_the_old_modifiers)
{
    const int available = count_presets_after_the_first(ENUM_AVAIL, 0);

    assert_equal(count_presets_after_the_first(ENUM_EVENTS, 0), PRESET_COUNT - 1);
    assert_equal(available + (PAPI_query_event(PRESET_MASK) == OK),
                 PAPI_get_component_info(0)->presets);
    assert_true(available > 0 || !is_simulated);
    assert_between(count_presets_after_the_first(ENUM_INS, 1 << ENUM_INS), 5, 40);
    assert_between(count_presets_after_the_first(ENUM_FP, 1 << ENUM_FP), 5, 20);
}

TEST(fortran_goes_through_the_layer)
{
    const int modifier = ENUM_FP;
    int from_c = PRESET_MASK, from_fortran = PRESET_MASK, check;

    assert_equal(PAPI_enum_cmp_event(&from_c, modifier, 0), OK);
    papif_enum_event_(&from_fortran, &modifier, &check);
    assert_equal(check, OK);
    assert_equal(from_fortran, from_c);
}

TEST(lists_masks_by_the_old_modifier)
{
    int code = NATIVE_MASK;
    struct event_info info;

    if (PAPI_get_component_info(0)->disabled)
        skip();
    assert_equal(PAPI_enum_cmp_event(&code, ENUM_FIRST, 0), OK);
    while (PAPI_enum_cmp_event(&code, ENUM_UMASKS, 0) == OK) {
        assert_equal(PAPI_get_event_info(code, &info), OK);
        assert_contains(info.long_descr, "masks:");
    }
    /* Not a refusal of the modifier, which has the same code. */
    assert_contains(PAPIX_last_error(), "no more events");
}

TEST(reports_regions_under_its_own_version)
{
    char *directory = make_temporary_directory();
    char expected[64];

    setenv("PAPI_OUTPUT_DIRECTORY", directory, true);
    setenv("PAPI_REPORT", "1", true);
    setenv("PAPI_EVENTS", is_simulated ? "PAPI_TOT_INS" : "perf::TASK-CLOCK", true);
    snprintf(expected, sizeof expected, "\"papi_version\":\"7.%d.0.0\"", OLDER_MINOR);

    struct program_result result = run_program((const char *[]){own_path, "region", NULL});

    remove_temporary_directory(directory);
    assert_equal(result.status, 0);
    assert_contains(result.out, expected);
    program_result_free(&result);
}

int main(int argc, char *argv[])
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_its_own_version_and_names_both_otherwise),
        cmocka_unit_test(writes_no_more_than_the_old_event_info),
        cmocka_unit_test(gives_components_in_the_old_layout),
        cmocka_unit_test(lists_presets_by_the_old_modifiers),
        cmocka_unit_test(fortran_goes_through_the_layer),
        cmocka_unit_test(lists_masks_by_the_old_modifier),
        cmocka_unit_test(reports_regions_under_its_own_version),
    };

    if (argc > 1 && strcmp(argv[1], "region") == 0)
        return PAPI_hl_region_begin("only") != OK || PAPI_hl_region_end("only") != OK;
    own_path = argv[0];
    is_simulated = argc > 1 && strcmp(argv[1], "simulated") == 0;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
