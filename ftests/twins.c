/* C's answers, which twins.f90 declares: what a Fortran routine gives must equal them. */
#include <papix.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_EVENTS = 4 };

long long twin_number(const char *what, int argument);
void twin_text(const char *what, int argument, char text[PAPI_HUGE_STR_LEN]);
int twin_region_call(const char *what, const char *region);
void touch_pages(int count);
void touch_pages_in_child(int count);

static int set_option(int option, int set)
{
    PAPI_option_t value = {.domain.eventset = set};

    if (option == PAPI_INHERIT)
        value.inherit.eventset = set;
    if (PAPI_get_opt(option, &value) < 0)
        return -1;
    return option == PAPI_INHERIT ? value.inherit.inherit : value.domain.domain;
}

#define NUMBER(name, expression) \
    if (strcmp(what, name) == 0) \
    return (long long)(expression)

long long twin_number(const char *what, int argument)
{
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    const PAPI_address_map_t *program = &PAPI_get_executable_info()->address_info;
    PAPI_event_info_t info;
    PAPI_option_t option;
    long long values[MAX_EVENTS] = {0};

    NUMBER("PAPI_VER_CURRENT", PAPI_VER_CURRENT);
    NUMBER("PAPI_L1_DCM", PAPI_L1_DCM);
    NUMBER("PAPI_TOT_INS", PAPI_TOT_INS);
    NUMBER("PAPI_DOM_ALL", PAPI_DOM_ALL);
    NUMBER("PAPI_ECNFLCT", PAPI_ECNFLCT);
    NUMBER("last attribute", PAPI_DEV_ATTR__ROCM_UINT_COMP_CAP_MINOR);
    NUMBER("ncpu", hardware->ncpu);
    NUMBER("nnodes", hardware->nnodes);
    NUMBER("totalcpus", hardware->totalcpus);
    NUMBER("sockets", hardware->sockets);
    NUMBER("vendor", hardware->vendor);
    NUMBER("model", hardware->model);
    NUMBER("revision", hardware->revision);
    NUMBER("mhz", hardware->cpu_max_mhz);
    NUMBER("text_start", (uintptr_t)program->text_start);
    NUMBER("text_end", (uintptr_t)program->text_end);
    NUMBER("data_start", (uintptr_t)program->data_start);
    NUMBER("data_end", (uintptr_t)program->data_end);
    NUMBER("bss_start", (uintptr_t)program->bss_start);
    NUMBER("bss_end", (uintptr_t)program->bss_end);
    NUMBER("page size", sysconf(_SC_PAGESIZE));
    NUMBER("real_cyc", PAPI_get_real_cyc());
    NUMBER("real_nsec", PAPI_get_real_nsec());
    NUMBER("real_usec", PAPI_get_real_usec());
    NUMBER("virt_cyc", PAPI_get_virt_cyc());
    NUMBER("virt_usec", PAPI_get_virt_usec());
    NUMBER("is_initialized", PAPI_is_initialized());
    NUMBER("thread_id", PAPI_thread_id());
    NUMBER("threads", PAPI_list_threads(NULL, &argument) == PAPI_OK ? argument : -1);
    NUMBER("debug", PAPI_get_opt(PAPI_DEBUG, &option) < 0 ? -1 : option.debug.level);
    NUMBER("num_cmp_hwctrs", PAPI_num_cmp_hwctrs(argument));
    NUMBER("query_event", PAPI_query_event(argument));
    NUMBER("is simulated", strcmp(PAPI_get_component_info(0)->name, "sim") == 0);
    NUMBER("origin", PAPIX_event_origin(argument));
    NUMBER("terms", PAPI_get_event_info(argument, &info) == PAPI_OK ? (int)info.count : -1);
    NUMBER("component", PAPI_get_eventset_component(argument));
    NUMBER("get_opt", PAPI_get_opt(argument, NULL));
    NUMBER("domain", set_option(PAPI_DOMAIN, argument));
    NUMBER("inherit", set_option(PAPI_INHERIT, argument));
    NUMBER("multiplex", PAPI_get_multiplex(argument));
    NUMBER("first value", PAPI_read(argument, values) == PAPI_OK ? values[0] : -1);
    NUMBER("write", PAPI_write(argument, values));
    abort();
}

static const char *text_of(const char *what, int code)
{
    static PAPI_event_info_t info;

    if (strcmp(what, "last_error") == 0)
        return PAPIX_last_error();
    if (strcmp(what, "vendor") == 0)
        return PAPI_get_hardware_info()->vendor_string;
    if (strcmp(what, "model") == 0)
        return PAPI_get_hardware_info()->model_string;
    if (strcmp(what, "path") == 0)
        return PAPI_get_executable_info()->fullname;
    if (strcmp(what, "program") == 0)
        return PAPI_get_executable_info()->address_info.name;
    if (PAPI_get_event_info(code, &info) != PAPI_OK)
        abort();
    if (strcmp(what, "long_descr") == 0)
        return info.long_descr;
    if (strcmp(what, "short_descr") == 0)
        return info.short_descr;
    if (strcmp(what, "note") == 0)
        return info.note;
    abort();
}

void twin_text(const char *what, int argument, char text[PAPI_HUGE_STR_LEN])
{
    snprintf(text, PAPI_HUGE_STR_LEN, "%s", text_of(what, argument));
}

int twin_region_call(const char *what, const char *region)
{
    if (strcmp(what, "begin") == 0)
        return PAPI_hl_region_begin(region);
    return strcmp(what, "read") == 0 ? PAPI_hl_read(region) : PAPI_hl_region_end(region);
}

/* One page fault for each, and none for a sanitizer's shadow of it. */
__attribute__((no_sanitize("address", "thread"))) void touch_pages(int count)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t size = (size_t)count * page;
    char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (pages == MAP_FAILED)
        abort();
    madvise(pages, size, MADV_NOHUGEPAGE);
    for (size_t offset = 0; offset < size; offset += page)
        ((volatile char *)pages)[offset] = 1;
    munmap(pages, size);
}

void touch_pages_in_child(int count)
{
    const pid_t child = fork();

    if (child == 0) {
        touch_pages(count);
        _exit(EXIT_SUCCESS);
    }
    if (child < 0 || waitpid(child, NULL, 0) != child)
        abort();
}
