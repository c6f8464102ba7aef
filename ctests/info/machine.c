/* Hardware, device and component info of made-up machines. The library keeps what it learns of the
 * hardware for good, so each machine gets a process. */
#include "fake/fake_kernel.h"
#include "os/cpuid.h"
#include "support/child.h"
#include "support/files.h"
#include "support/testing.h"

#include <errno.h>
#include <limits.h>
#include <papix.h>
#include <stdio.h>

#define CPUFREQ "/sys/devices/system/cpu/cpufreq"
#define TWO_SOCKETS                                                                  \
    "pack:2 [numa(memory=8GiB)] l3:1(size=32MiB) l2:4(size=1MiB) l1d:1(size=48KiB) " \
    "l1i:1(size=32KiB) core:1 pu:2"

/* Runs the body in a child, on the fake machine that the parent boots and removes. */
#define MACHINE_TEST(name, machine) \
    static void name##_body(void);  \
    TEST(name)                      \
    {                               \
        fake_boot(machine);         \
        in_child(name##_body);      \
    }                               \
    static void name##_body(void)

static const PAPI_hw_info_t *hardware(void)
{
    const PAPI_hw_info_t *info = PAPI_get_hardware_info();

    if (!info)
        fail_test("no hardware info: %s", PAPIX_last_error());
    return info;
}

MACHINE_TEST(a_two_socket_machine_has_its_shape_and_caches, &fake_skylake)
{
    setenv("HWLOC_SYNTHETIC", TWO_SOCKETS, 1);

    const PAPI_hw_info_t *info = hardware();
    const PAPI_mh_level_t *levels = info->mem_hierarchy.level;

    assert_equal(info->totalcpus, 16);
    assert_equal(info->sockets, 2);
    assert_equal(info->cores, 4);
    assert_equal(info->threads, 2);
    assert_equal(info->nnodes, 2);
    assert_equal(info->ncpu, 8);
    assert_equal(info->mem_hierarchy.levels, 3);
    assert_equal(levels[0].cache[0].type, PAPI_MH_TYPE_DATA);
    assert_equal(levels[0].cache[0].size, 48 << 10);
    assert_equal(levels[0].cache[0].num_lines * levels[0].cache[0].line_size, 48 << 10);
    assert_equal(levels[0].cache[1].type, PAPI_MH_TYPE_INST);
    assert_equal(levels[0].cache[1].size, 32 << 10);
    assert_equal(levels[0].cache[2].type, PAPI_MH_TYPE_EMPTY);
    assert_equal(levels[1].cache[0].type, PAPI_MH_TYPE_UNIFIED);
    assert_equal(levels[2].cache[0].size, 32 << 20);
}

MACHINE_TEST(an_intel_cpu_has_its_model_and_its_fastest_cores_clock, &fake_skylake)
{
    fake_write(CPUFREQ "/policy0/cpuinfo_max_freq", "3000000\n");
    fake_write(CPUFREQ "/policy0/cpuinfo_min_freq", "400000\n");
    fake_write(CPUFREQ "/policy2/cpuinfo_max_freq", "4700000\n");
    fake_write(CPUFREQ "/policy2/cpuinfo_min_freq", "800000\n");

    const PAPI_hw_info_t *info = hardware();

    assert_equal(info->vendor, PAPI_VENDOR_INTEL);
    assert_string_equal(info->vendor_string, "GenuineIntel");
    assert_string_equal(info->model_string, "Fake CPU");
    assert_equal(info->cpuid_family, 6);
    assert_equal(info->cpuid_model, 0x5e);
    assert_equal(info->cpuid_stepping, 3);
    assert_equal(info->cpu_max_mhz, 4700);
    assert_equal(info->cpu_min_mhz, 800);
    assert_equal(info->mhz, 4700);
}

MACHINE_TEST(without_cpufreq_the_clock_comes_from_cpuinfo, &fake_zen3)
{
    assert_equal(hardware()->vendor, PAPI_VENDOR_AMD);
    assert_equal(hardware()->cpu_max_mhz, 2000);
    assert_equal(hardware()->cpu_min_mhz, 2000);
}

MACHINE_TEST(an_arm_cpu_is_named_by_its_midr, &fake_cortex_a57)
{
    assert_equal(hardware()->vendor, PAPI_VENDOR_ARM_ARM);
    assert_equal(hardware()->cpuid_family, 8);
    assert_equal(hardware()->cpuid_model, 0xd07);
    assert_equal(hardware()->cpuid_stepping, 1);
    assert_equal(hardware()->cpu_max_mhz, 1000);
}

static const struct fake_machine power9 = {
    .cpuinfo = "processor\t: 0\ncpu\t\t: POWER9, altivec supported\nclock\t\t: 3800.000000MHz\n"
               "revision\t: 2.2 (pvr 004e 1202)\n"};

MACHINE_TEST(a_power_cpu_is_named_by_cpuinfo, &power9)
{
    assert_equal(hardware()->vendor, PAPI_VENDOR_IBM);
    assert_string_equal(hardware()->model_string, "POWER9");
    assert_equal(hardware()->cpuid_model, 0x4e);
    assert_near(hardware()->revision, 2.2, 1e-6);
    assert_equal(hardware()->cpu_max_mhz, 3800);
}

MACHINE_TEST(a_lack_of_descriptors_is_an_error_and_is_not_remembered, &fake_skylake)
{
    PAPI_dmem_info_t memory;

    fake_fail(FAKE_PATH, 0, FAKE_ALWAYS, EMFILE);
    assert_null(PAPI_get_hardware_info());
    assert_contains(PAPIX_last_error(), "descriptors");
    assert_code(PAPI_get_dmem_info(&memory), PAPI_ECOUNT);
    fake_fail(FAKE_PATH, 0, 0, 0);
    assert_equal(hardware()->cpuid_model, 0x5e);
    assert_equal(hardware()->cpu_max_mhz, 2000);
}

struct leaf {
    uint32_t leaf, subleaf;
    struct cpuid_result result;
};

static const struct leaf *leaves;
static size_t leaf_count;

static struct cpuid_result recorded_cpuid(uint32_t leaf, uint32_t subleaf)
{
    for (size_t i = 0; i < leaf_count; i++) {
        if (leaves[i].leaf == leaf && leaves[i].subleaf == subleaf)
            return leaves[i].result;
    }
    return (struct cpuid_result){0};
}

static PAPI_hw_info_t describe(int vendor, const struct leaf *recording, size_t count)
{
    PAPI_hw_info_t info = {.vendor = vendor};

    leaves = recording;
    leaf_count = count;
    cpuid_describe(recorded_cpuid, &info);
    return info;
}

static void assert_tlb(const PAPI_hw_info_t *info, int level, PAPI_mh_tlb_info_t expected)
{
    for (size_t i = 0; i < PAPI_MH_MAX_LEVELS; i++) {
        if (memcmp(&info->mem_hierarchy.level[level - 1].tlb[i], &expected, sizeof expected) == 0)
            return;
    }
    fail_test("level %d has no TLB of type %d with %d entries of %d bytes in %d ways", level,
              expected.type, expected.num_entries, expected.page_size, expected.associativity);
}

#define TLB(type, entries, page_size, ways)           \
    (PAPI_mh_tlb_info_t)                              \
    {                                                 \
        PAPI_MH_TYPE_##type, entries, page_size, ways \
    }

TEST(tlbs_and_hypervisor_of_a_recorded_zen_4_guest)
{
    static const struct leaf zen4[] = {
        {1, 0, {.ecx = UINT32_C(1) << 31}},
        {0x40000000, 0, {0x40000001, 0x4b4d564b, 0x564b4d56, 0x4d}},
        {0x80000000, 0, {.eax = 0x80000021}},
        {0x80000005, 0, {.eax = 0xff48ff40, .ebx = 0xff48ff40}},
        {0x80000006, 0, {.eax = 0x5c002200, .ebx = 0x6c004200}},
    };
    const PAPI_hw_info_t info = describe(PAPI_VENDOR_AMD, zen4, COUNT_OF(zen4));

    assert_tlb(&info, 1, TLB(INST, 64, 4096, SHRT_MAX));
    assert_tlb(&info, 1, TLB(DATA, 72, 2 << 20, SHRT_MAX));
    assert_tlb(&info, 2, TLB(INST, 512, 4096, 4));
    assert_tlb(&info, 2, TLB(DATA, 3072, 4096, 8));
    assert_tlb(&info, 2, TLB(DATA, 3072, 2 << 20, 6));
    assert_true(info.virtualized);
    assert_string_equal(info.virtual_vendor_string, "KVMKVMKVM");
}

TEST(tlbs_from_intels_descriptor_bytes)
{
    static const struct leaf skylake[] = {
        {0, 0, {.eax = 0x16}},
        {2, 0, {0x76036301, 0x00f0b5ff, 0x800000ca /* Marked as not valid. */, 0x00c30000}},
    };
    const PAPI_hw_info_t info = describe(PAPI_VENDOR_INTEL, skylake, COUNT_OF(skylake));

    assert_tlb(&info, 1, TLB(DATA, 64, 4096, 4));
    assert_tlb(&info, 1, TLB(DATA, 4, 1 << 30, 4));
    assert_tlb(&info, 1, TLB(INST, 8, 2 << 20, SHRT_MAX));
    assert_tlb(&info, 2, TLB(UNIFIED, 1536, 4096, 6));
    assert_equal(info.mem_hierarchy.level[1].tlb[3].type, PAPI_MH_TYPE_EMPTY);
    assert_false(info.virtualized);
}

TEST(tlbs_from_intels_translation_leaf)
{
    static const struct leaf leaf_18[] = {
        {0, 0, {.eax = 0x1b}},
        {0x18, 0, {.eax = 3}},
        {0x18, 1, {.ebx = 0x00080001, .ecx = 16, .edx = 0x22}},
        {0x18, 2, {.ebx = 0x0010000f, .ecx = 1, .edx = 0x125}}, /* For stores only. */
        {0x18, 3, {.ebx = 0x00080009, .ecx = 128, .edx = 0x43}},
    };
    const PAPI_hw_info_t info = describe(PAPI_VENDOR_INTEL, leaf_18, COUNT_OF(leaf_18));

    assert_tlb(&info, 1, TLB(INST, 128, 4096, 8));
    assert_equal(info.mem_hierarchy.level[0].tlb[1].type, PAPI_MH_TYPE_EMPTY);
    assert_tlb(&info, 2, TLB(UNIFIED, 1024, 4096, 8));
    assert_tlb(&info, 2, TLB(UNIFIED, 1024, 1 << 30, 8));
}

static void *device_type(int modifier)
{
    void *handle;
    void *none;

    assert_ok(PAPI_enum_dev_type(modifier, &handle));
    assert_code(PAPI_enum_dev_type(modifier, &none), PAPI_EINVAL);
    return handle;
}

static int type_number(void *handle, PAPI_dev_type_attr_e attribute)
{
    int value;

    assert_ok(PAPI_get_dev_type_attr(handle, attribute, &value));
    return value;
}

static unsigned device_number(void *handle, int id, PAPI_dev_attr_e attribute)
{
    unsigned value;

    assert_ok(PAPI_get_dev_attr(handle, id, attribute, &value));
    return value;
}

MACHINE_TEST(the_cpu_device_has_the_machines_shape, &fake_skylake)
{
    setenv("HWLOC_SYNTHETIC", TWO_SOCKETS, 1);

    void *cpu = device_type(PAPI_DEV_TYPE_ENUM__CPU);
    unsigned unused;

    assert_equal(type_number(cpu, PAPI_DEV_TYPE_ATTR__INT_PAPI_ID), PAPI_DEV_TYPE_ID__CPU);
    assert_equal(type_number(cpu, PAPI_DEV_TYPE_ATTR__INT_VENDOR_ID), PAPI_VENDOR_INTEL);
    assert_equal(type_number(cpu, PAPI_DEV_TYPE_ATTR__INT_COUNT), 2);
    assert_equal(device_number(cpu, 0, PAPI_DEV_ATTR__CPU_UINT_THREAD_COUNT), 16);
    assert_equal(device_number(cpu, 0, PAPI_DEV_ATTR__CPU_UINT_MODEL), 0x5e);
    assert_equal(device_number(cpu, 0, PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE), 32 << 10);
    assert_equal(device_number(cpu, 0, PAPI_DEV_ATTR__CPU_UINT_L1D_CACHE_SIZE), 48 << 10);
    assert_equal(device_number(cpu, 0, PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_LINE_COUNT), 16384);
    assert_equal(device_number(cpu, 0, PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_LINE_SIZE), 64);
    assert_equal(device_number(cpu, 7, PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY), 0);
    assert_equal(device_number(cpu, 8, PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY), 1);
    assert_equal(device_number(cpu, 1, PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA), 8);
    assert_equal(device_number(cpu, 1, PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE), 8192);

    assert_code(PAPI_get_dev_attr(cpu, 16, PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY, &unused),
                PAPI_EINVAL);
    assert_code(PAPI_get_dev_attr(cpu, -1, PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE, &unused),
                PAPI_EINVAL);
    assert_code(PAPI_get_dev_attr(cpu, 0, PAPI_DEV_ATTR__CUDA_UINT_WARP_SIZE, &unused),
                PAPI_ENOSUPP);
    assert_code(PAPI_get_dev_attr(&unused, 0, PAPI_DEV_ATTR__CPU_UINT_MODEL, &unused), PAPI_EINVAL);
    assert_code(PAPI_get_dev_attr(cpu, 0, PAPI_DEV_ATTR__CPU_UINT_MODEL, NULL), PAPI_EINVAL);
    assert_code(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, NULL), PAPI_EINVAL);
}

#define SETS "cpuset=\"0x1\" complete_cpuset=\"0x1\" nodeset=\"0x1\" complete_nodeset=\"0x1\""
#define PCI_DEVICE(bus, kind, name)                                            \
    "<object type=\"PCIDev\" pci_busid=\"0000:" bus ":00.0\" pci_type=\"" kind \
    " [0000:0000] a1\">\n<info name=\"PCIDevice\" value=\"" name "\"/>\n</object>\n"

MACHINE_TEST(a_fully_associative_cache_has_a_positive_number_of_ways, &fake_skylake)
{
    char path[PATH_MAX];

    /* clang-format off */
    write_file(fake_root(), "topology.xml",
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<topology version=\"2.0\">\n"
        "<object type=\"Machine\" os_index=\"0\" allowed_cpuset=\"0x1\" allowed_nodeset=\"0x1\" "
            SETS ">\n"
        "<object type=\"NUMANode\" os_index=\"0\" " SETS "/>\n"
        "<object type=\"L1Cache\" cache_size=\"4096\" depth=\"1\" cache_linesize=\"64\" "
            "cache_associativity=\"-1\" cache_type=\"1\" " SETS ">\n"
        "<object type=\"PU\" os_index=\"0\" " SETS "/>\n"
        "</object>\n</object>\n</topology>\n");
    /* clang-format on */
    snprintf(path, sizeof path, "%s/topology.xml", fake_root());
    setenv("HWLOC_XMLFILE", path, 1);

    const PAPI_mh_cache_info_t *cache = hardware()->mem_hierarchy.level[0].cache;

    assert_equal(cache->size, 4096);
    assert_equal(cache->associativity, SHRT_MAX);
}

MACHINE_TEST(gpus_are_found_on_the_pci_bus, &fake_skylake)
{
    char path[PATH_MAX];
    const char *name;
    unsigned unused;

    /* clang-format off */
    write_file(fake_root(), "topology.xml",
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<topology version=\"2.0\">\n"
        "<object type=\"Machine\" os_index=\"0\" allowed_cpuset=\"0x1\" allowed_nodeset=\"0x1\" "
            SETS ">\n"
        "<object type=\"NUMANode\" os_index=\"0\" " SETS "/>\n"
        "<object type=\"PU\" os_index=\"0\" " SETS "/>\n"
        PCI_DEVICE("01", "0302 [10de:2330]", "First")
        PCI_DEVICE("02", "0200 [10de:0057]", "A network card")
        PCI_DEVICE("03", "1200 [1002:74a1]", "An accelerator")
        PCI_DEVICE("04", "0300 [10de:2684]", "Second")
        "</object>\n</topology>\n");
    /* clang-format on */
    snprintf(path, sizeof path, "%s/topology.xml", fake_root());
    setenv("HWLOC_XMLFILE", path, 1);

    void *cuda = device_type(PAPI_DEV_TYPE_ENUM__CUDA);
    void *rocm = device_type(PAPI_DEV_TYPE_ENUM__ROCM);

    assert_equal(type_number(cuda, PAPI_DEV_TYPE_ATTR__INT_COUNT), 2);
    assert_equal(type_number(rocm, PAPI_DEV_TYPE_ATTR__INT_COUNT), 1);
    assert_ok(PAPI_get_dev_attr(cuda, 1, PAPI_DEV_ATTR__CUDA_CHAR_DEVICE_NAME, &name));
    assert_string_equal(name, "Second");
    assert_code(PAPI_get_dev_attr(cuda, 2, PAPI_DEV_ATTR__CUDA_CHAR_DEVICE_NAME, &name),
                PAPI_EINVAL);
    assert_code(PAPI_get_dev_attr(cuda, 0, PAPI_DEV_ATTR__CUDA_UINT_SM_COUNT, &unused),
                PAPI_ENOSUPP);
}

static int count_enumerated(int code, int modifier)
{
    int count = 0;

    for (int result = PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, 0); result == PAPI_OK;
         result = PAPI_enum_cmp_event(&code, modifier, 0))
        count += IS_NATIVE(code) || PAPI_query_event(code) == PAPI_OK;
    return count;
}

MACHINE_TEST(component_info_agrees_with_the_kernel_and_the_listings, &fake_skylake)
{
    setenv("LIBPFM_FORCE_PMU", "skl", 1); /* Its names repeat the table's. */

    const PAPI_component_info_t *info = PAPI_get_component_info(0);

    assert_string_equal(info->name, "perf_event");
    assert_false(info->initialized);
    assert_code(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    assert_ptr_equal(PAPI_get_component_info(0), info);
    assert_equal(info->disabled, PAPI_OK);
    assert_equal(info->num_cntrs, 7);
    assert_equal(PAPI_num_hwctrs(), 7);
    assert_true(info->fast_counter_read && info->attach && info->inherit);
    assert_true(info->attach_must_ptrace);
    assert_false(info->available_domains & PAPI_DOM_KERNEL);
    assert_true(info->num_preset_events > 30);
    assert_equal(info->num_preset_events, count_enumerated(PAPI_PRESET_MASK, PAPI_ENUM_EVENTS));
    assert_equal(info->num_native_events, count_enumerated(PAPI_NATIVE_MASK, PAPI_ENUM_EVENTS));
    assert_null(PAPI_get_component_info(PAPI_num_components()));
    assert_null(PAPI_get_component_info(-1));
    assert_equal(PAPI_get_component_info(PAPI_get_component_index("sysdetect"))->disabled, PAPI_OK);
}

MACHINE_TEST(component_info_gives_the_reason_and_is_renewed_by_init, &fake_skylake)
{
    fake_set_paranoid(3);
    assert_code(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    assert_equal(PAPI_get_component_info(0)->disabled, PAPI_EPERM);
    assert_contains(PAPI_get_component_info(0)->disabled_reason, "perf_event_paranoid");
    PAPI_shutdown();
    fake_set_paranoid(2);
    assert_code(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    assert_equal(PAPI_get_component_info(0)->disabled, PAPI_OK);
    assert_string_equal(PAPI_get_component_info(0)->disabled_reason, "");
}

MACHINE_TEST(component_info_that_a_shortage_spoilt_is_neither_given_nor_kept, &fake_skylake)
{
    assert_code(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);

    const PAPI_component_info_t whole = *PAPI_get_component_info(0);

    for (int successes = 0; successes < 18; successes++) {
        PAPI_shutdown();
        assert_code(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
        fake_fail(FAKE_OPEN, successes, 1, EMFILE);

        const PAPI_component_info_t *info = PAPI_get_component_info(0);

        if (!info) {
            assert_contains(PAPIX_last_error(), "descriptors");
            info = PAPI_get_component_info(0);
        }
        assert_equal(info->num_cntrs, whole.num_cntrs);
        assert_equal(info->fast_counter_read, whole.fast_counter_read);
        assert_equal(info->num_preset_events, whole.num_preset_events);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_two_socket_machine_has_its_shape_and_caches),
        cmocka_unit_test(a_fully_associative_cache_has_a_positive_number_of_ways),
        cmocka_unit_test(an_intel_cpu_has_its_model_and_its_fastest_cores_clock),
        cmocka_unit_test(without_cpufreq_the_clock_comes_from_cpuinfo),
        cmocka_unit_test(an_arm_cpu_is_named_by_its_midr),
        cmocka_unit_test(a_power_cpu_is_named_by_cpuinfo),
        cmocka_unit_test(a_lack_of_descriptors_is_an_error_and_is_not_remembered),
        cmocka_unit_test(tlbs_and_hypervisor_of_a_recorded_zen_4_guest),
        cmocka_unit_test(tlbs_from_intels_descriptor_bytes),
        cmocka_unit_test(tlbs_from_intels_translation_leaf),
        cmocka_unit_test(the_cpu_device_has_the_machines_shape),
        cmocka_unit_test(gpus_are_found_on_the_pci_bus),
        cmocka_unit_test(component_info_agrees_with_the_kernel_and_the_listings),
        cmocka_unit_test(component_info_gives_the_reason_and_is_renewed_by_init),
        cmocka_unit_test(component_info_that_a_shortage_spoilt_is_neither_given_nor_kept),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
