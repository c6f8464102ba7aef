/* The code on each `native` line is libpfm4's, wherever the installed libpfm4 knows the name. */
#include "loaded_tables.h"
#include "papi.h"
#include "support/testing.h"

#include <inttypes.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>

/* Codes that libpfm4 has wrong, as "PMU::NAME". A comment in the table gives its source instead. */
static const char *const libpfm_faults[] = {NULL};

static unsigned compared_count;

/* False if libpfm4 lacks the event or has it wrong. */
static bool encode_with_libpfm(const char *pmu, const char *native, struct perf_event_attr *attr)
{
    pfm_perf_encode_arg_t argument = {.attr = attr, .size = sizeof argument};
    char name[PAPI_HUGE_STR_LEN];

    *attr = (struct perf_event_attr){.size = sizeof *attr};
    snprintf(name, sizeof name, "%s::%s", pmu, native);
    for (const char *const *fault = libpfm_faults; *fault; fault++)
        if (strcmp(*fault, name) == 0)
            return false;
    return pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &argument) ==
           PFM_SUCCESS;
}

static void compare_codes(const struct preset_table *table)
{
    const char *setting = table_setting(table, "libpfm");
    const char *pmu = setting ? setting : table->name;
    unsigned natives = 0;
    unsigned compared = 0;

    for (size_t i = 0; i < table->count; i++) {
        const struct table_entry *entry = &table->entries[i];
        struct perf_event_attr attr;
        struct table_native ours;

        if (!is_in_force(table, entry, ENTRY_NATIVE))
            continue;
        natives++;
        if (!encode_with_libpfm(pmu, entry->name, &attr))
            continue;
        compared++;
        assert_equal(table_encode_native(table, entry, &ours), PAPI_OK);
        if (ours.config[0] != attr.config || ours.config[1] != attr.config1)
            report_entry(entry, "%s::%s is 0x%" PRIx64 ",0x%" PRIx64 "; libpfm4 has 0x%llx,0x%llx",
                         pmu, entry->name, ours.config[0], ours.config[1],
                         (unsigned long long)attr.config, (unsigned long long)attr.config1);
    }
    if (compared > 0)
        print_message("%s: compared %u of %u codes\n", table->name, compared, natives);
    compared_count += compared;
}

TEST(codes_equal_libpfm4s)
{
    assert_equal(setenv("LIBPFM_ENCODE_INACTIVE", "1", 1), 0);
    assert_equal(pfm_initialize(), PFM_SUCCESS);
    check_each_cpu(compare_codes);
    pfm_terminate();
#if defined __x86_64__ || defined __aarch64__ || defined __powerpc64__
    assert_true(compared_count > 0);
#else
    if (compared_count == 0)
        skip();
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(codes_equal_libpfm4s)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
