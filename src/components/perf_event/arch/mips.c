/* MIPS cores. Each counter has a control register, and a code can mean different things on even
 * and on odd counters. */
#include "components/perf_event/arch/family.h"

#include "os/kernel.h"

#include <strings.h>

/* Linux counts the exception level as part of the kernel. */
enum { EXCEPTION = 0x1, KERNEL = 0x2, SUPERVISOR = 0x4, USER = 0x8, INTERRUPT = 0x10 };
enum { CODE_SHIFT = 5, EVEN_COUNTERS = 0x5, CONFIG_ODD_COUNTERS = 0x80 };
enum { CODE_CYCLES = 0, CODE_INSTRUCTIONS = 1, CODE_DCACHE_MISSES = 11 };

/* The RM9000 has one register, with a half for each counter. */
enum {
    RM9000_SUPERVISOR = 0x80,
    RM9000_KERNEL = 0x100,
    RM9000_USER = 0x200,
    RM9000_ENABLE = 0x400,
    RM9000_WIDTH = 16,
};

static const char *missing_driver(const char *model)
{
    if (strcasecmp(model, "mips_24k") == 0 || strcasecmp(model, "mips_34k") == 0)
        return NULL;
    return "Linux has no driver for the counters of this MIPS core, so its events can be listed, "
           "encoded and placed but not counted; count software events such as perf::TASK-CLOCK";
}

/* Linux gives each event the highest free counter and never moves it. Only three events run on
 * both even and odd counters: cycles, instructions and data cache misses. */
static bool opens_last(const struct perf_code *code)
{
    const uint64_t number = code->config[0];
    const uint64_t event = number % CONFIG_ODD_COUNTERS;

    if (code->type == PERF_TYPE_HARDWARE)
        return number == PERF_COUNT_HW_CPU_CYCLES || number == PERF_COUNT_HW_INSTRUCTIONS;
    if (code->type == PERF_TYPE_HW_CACHE)
        return (number & UINT8_MAX) == PERF_COUNT_HW_CACHE_L1D &&
               number >> 16 == PERF_COUNT_HW_CACHE_RESULT_MISS;
    return event == CODE_CYCLES || event == CODE_INSTRUCTIONS || event == CODE_DCACHE_MISSES;
}

static uint64_t config(const struct backend_event *event)
{
    return event->entry->row->value |
           (event->entry->counters & EVEN_COUNTERS ? 0 : CONFIG_ODD_COUNTERS);
}

static size_t fill_registers(const struct backend_event *event, int domain,
                             struct counter_place place, struct control_register *registers)
{
    const struct table_row *row = event->entry->row;
    const uint32_t code =
        place.counter % 2 && row_word(row, "odd_code") ? row_number(row, "odd_code") : row->value;

    if (strcasecmp(event->backend->model, "mips_rm9000") == 0) {
        const uint32_t modes = domain_bits(domain, RM9000_USER, RM9000_KERNEL, RM9000_SUPERVISOR);

        registers[0] = control_register(
            (code | modes | RM9000_ENABLE) << RM9000_WIDTH * place.counter, "PerfCtl");
    } else {
        const uint32_t modes = domain_bits(domain, USER, KERNEL | EXCEPTION, SUPERVISOR);

        registers[0] =
            control_register(code << CODE_SHIFT | modes | INTERRUPT, "PerfCtl%u", place.counter);
    }
    return 1;
}

const struct family mips_family = {
    .model_prefix = "mips_",
    .table_name = "mips",
    .missing_driver = missing_driver,
    .opens_last = opens_last,
    .config = config,
    .registers = fill_registers,
};
