/* SPDX-License-Identifier: GPL-2.0-or-later
 * The Valgrind tool behind papi_sim: its start, its options and the library's requests. */
#include "attribution.h"
#include "components/sim/attribution.h"
#include "host.h"
#include "instrument.h"
#include "memory.h"
#include "rewrites.h"
#include "runs.h"
#include "threads.h"
#include "timeline.h"
#include "watch.h"

#include <pub_tool_options.h>
#include <pub_tool_vki.h>

#include <pub_tool_libcproc.h>

ULong __wrap_vgPlain_di_notify_mmap(Addr address, Bool allow_file_mapping, Int descriptor);

/* The linker puts this in place of Valgrind's reader of debug information, which the tool has no
 * use for. It takes half of the start-up time, and in 3.19 aborts on clang's DWARF 5. */
ULong __wrap_vgPlain_di_notify_mmap(Addr address, Bool allow_file_mapping, Int descriptor)
{
    (void)address;
    (void)allow_file_mapping;
    (void)descriptor;
    return 0;
}

/* papi_sim has checked the numbers. */
static void read_machine(const HChar *text)
{
    uint64_t *numbers = (uint64_t *)&machine;

    for (SizeT i = 0; i < sizeof machine / sizeof *numbers; i++) {
        HChar *end;

        numbers[i] = VG_(strtoull10)(text, &end);
        text = end + (*end == ',');
    }
}

static Bool take_option(const HChar *option)
{
    const HChar *value;

    if (VG_STR_CLO(option, "--machine", value))
        read_machine(value);
    else if (VG_STR_CLO(option, TALLY_OPTION, value))
        threads_inherit_at_start(value);
    else if (VG_STR_CLO(option, SIM_ATTRIBUTE_OPTION, value))
        attribution_init(value);
    else
        return False;
    return True;
}

static void print_usage(void)
{
    VG_(printf)("    This tool is started by papi_sim: see papi_sim --help.\n");
}

static Bool serve_request(ThreadId id, UWord *words, UWord *result)
{
    *result = 1;
    switch (words[0]) {
    case SIM_ASK_VERSION:
        *result = SIM_PROTOCOL_VERSION;
        break;
    case SIM_ASK_MACHINE:
        *(struct sim_machine *)words[1] = machine;
        break;
    case SIM_LEAVE_OUT:
        instrument_leave_out(words[1], words[2]);
        break;
    case SIM_OPEN_TALLY:
        *result = (UWord)threads_open_tally((Int)words[1], (const HChar *)words[2]);
        break;
    case SIM_READ_TALLY:
        *(struct sim_counts *)words[2] = *((struct tally *)words[1])->counts;
        break;
    case SIM_CLOSE_TALLY:
        tally_close((struct tally *)words[1]);
        tally_release((struct tally *)words[1]);
        break;
    case SIM_START_WATCH:
        watch_start((const struct sim_watch *)words[1]);
        break;
    case SIM_STOP_WATCH:
        watch_stop((Int)words[1]);
        break;
    case SIM_ASK_ELAPSED:
        *result = timeline_elapsed(id);
        break;
    case SIM_ASK_BUSY:
        *result = timeline_busy(id);
        break;
    default:
        return False;
    }
    return True;
}

/* Valgrind preloads a library that only other tools need. Without it the tool runs where Valgrind
 * is not installed, and the counts don't depend on where it is. */
static void remove_valgrinds_preload(void)
{
    HChar *list = VG_(getenv)("LD_PRELOAD");
    const HChar *ours = list ? VG_(strstr)(list, "/vgpreload_core-") : NULL;

    if (ours) {
        const HChar *colon = VG_(strchr)(ours, ':');
        const HChar *rest = colon ? colon + 1 : "";

        VG_(memmove)(list, rest, VG_(strlen)(rest) + 1);
    }
}

static void after_options(void)
{
    if (!machine.line_bytes)
        VG_(fmsg_bad_option)("--machine", "Start this tool through papi_sim.\n");
    host_init();
    if (machine.has_model)
        memory_init();
    runs_init();
    threads_init();
    remove_valgrinds_preload();
}

static IRSB *translate(VgCallbackClosure *closure, IRSB *block, const VexGuestLayout *layout,
                       const VexGuestExtents *extents, const VexArchInfo *architecture,
                       IRType guest_word, IRType host_word)
{
    (void)layout;
    (void)extents;
    (void)architecture;
    (void)guest_word;
    (void)host_word;
    block = honour_mxcsr(use_hardware_fma(use_hardware_x87(block)));
    block = keep_vectors_in_registers(block);
    drop_overwritten_puts(block, closure->readdr);
    block = instrument(block, closure->nraddr);
    return keep_faults_in_place(keep_scalars_apart(block, closure->nraddr));
}

static void at_exit(Int status)
{
    (void)status;
    attribution_send();
}

static void before_options(void)
{
    VG_(details_name)(SIM_TOOL_NAME);
    VG_(details_version)(NULL);
    VG_(details_description)("simulated counters for Papillon");
    VG_(details_copyright_author)("Part of Papillon; under the GNU GPL.");
    VG_(details_bug_reports_to)("the Papillon project");
    VG_(details_avg_translation_sizeB)(400);
    VG_(basic_tool_funcs)(after_options, translate, at_exit);
    VG_(needs_command_line_options)(take_option, print_usage, print_usage);
    VG_(needs_client_requests)(serve_request);

    /* Each of these optimisations would hide instructions, branches or loads. */
    VG_(clo_vex_control).guest_chase = False;
    VG_(clo_vex_control).iropt_unroll_thresh = 0;
    VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdAllregsAtEachInsn;
    VG_(clo_px_file_backed) = VexRegUpdAllregsAtEachInsn;
}

VG_DETERMINE_INTERFACE_VERSION(before_options)
