/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "threads.h"

#include "attribution.h"
#include "core.h"
#include "guest.h"
#include "memory.h"
#include "pending.h"
#include "runs.h"
#include "timeline.h"
#include "watch.h"

#include <pub_tool_threadstate.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>
#include <pub_tool_xarray.h>

#include <pub_tool_clientstate.h>
#include <pub_tool_libcproc.h>

enum { NESTED_SIGNALS = 16 };

struct thread {
    ThreadId id;
    Int kernel_id; /* 0 until it first runs. */
    Addr library_entry_sp;
    /* Its values under the signal handlers. A ring, since one that calls longjmp leaves its own. */
    Addr interrupted[NESTED_SIGNALS];
    UInt signal_depth;
    bool starts_handler;
    struct core *core; /* NULL without the model. */
    struct tally *own;
    XArray *inherited; /* Of struct tally *. */
};

Addr library_entry_sp = OUTSIDE_THE_LIBRARY;

static struct thread **threads; /* By Valgrind's ThreadId. */
static struct thread *running;
static struct tally *process_tally;
static XArray *inherited_at_start;

static XArray *new_tally_list(void)
{
    return VG_(newXA)(VG_(malloc), SIM_TOOL_NAME, VG_(free), sizeof(struct tally *));
}

static struct tally *tally_at(const XArray *list, Word index)
{
    return *(struct tally **)VG_(indexXA)(list, index);
}

static void inherit(XArray *list, struct tally *tally)
{
    tally_keep(tally);
    VG_(addToXA)(list, &tally);
}

static void drop_closed_tallies(XArray *list)
{
    for (Word i = VG_(sizeXA)(list) - 1; i >= 0; i--) {
        if (tally_is_closed(tally_at(list, i))) {
            tally_release(tally_at(list, i));
            VG_(removeIndexXA)(list, i);
        }
    }
}

/* Moves the pending counts to their tallies. Without the model an instruction takes a cycle. */
static void drain(void)
{
    runs_collect();
    if (running_core)
        running_core->mark = 0; /* So the next run touches its group again. */
    pending_update();
    if (library_entry_sp == OUTSIDE_THE_LIBRARY) {
        drop_closed_tallies(running->inherited);
        timeline_advance(running->id, pending.of[running_core ? SIM_CYCLES : SIM_INSTRUCTIONS]);
        tally_add(running->own, &pending);
        tally_add(process_tally, &pending);
        attribution_add_totals(&pending);
        for (Word i = 0; i < VG_(sizeXA)(running->inherited); i++)
            tally_add(tally_at(running->inherited, i), &pending);
    }
    pending_clear();
}

static bool thread_feeds(const struct tally *tally)
{
    if (library_entry_sp != OUTSIDE_THE_LIBRARY)
        return false;
    for (Word i = 0; i < VG_(sizeXA)(running->inherited); i++) {
        if (tally_at(running->inherited, i) == tally)
            return true;
    }
    return tally == running->own || tally == process_tally;
}

static void set_library_entry(Addr sp)
{
    library_entry_sp = running->library_entry_sp = sp;
    core_set_running(sp == OUTSIDE_THE_LIBRARY ? running->core : NULL);
    attribution_is_paused = sp != OUTSIDE_THE_LIBRARY;
    watches_refresh(thread_feeds);
}

void thread_enter_library(Addr sp)
{
    if (running_core)
        core_finish(running_core);
    drain();
    set_library_entry(sp);
}

void thread_leave_library(void)
{
    drain();
    set_library_entry(OUTSIDE_THE_LIBRARY);
}

static void on_resume(ThreadId id, ULong blocks_done)
{
    (void)blocks_done;
    running = threads[id];
    if (!running->kernel_id)
        running->kernel_id = VG_(gettid)();
    if (running->starts_handler)
        guest_reset_fp(id);
    running->starts_handler = false;
    set_library_entry(running->library_entry_sp);
}

static void on_pause(ThreadId id, ULong blocks_done)
{
    (void)id;
    (void)blocks_done;
    drain();
}

/* A handler is the program's work, even if it has interrupted the library. */
static void before_handler(ThreadId id, Int number, Bool has_own_stack)
{
    struct thread *thread = threads[id];

    (void)number;
    (void)has_own_stack;
    thread->interrupted[thread->signal_depth++ % NESTED_SIGNALS] = thread->library_entry_sp;
    thread->library_entry_sp = OUTSIDE_THE_LIBRARY;
    thread->starts_handler = true;
}

static void after_handler(ThreadId id, Int number)
{
    struct thread *thread = threads[id];

    (void)number;
    if (thread->signal_depth > 0)
        thread->library_entry_sp = thread->interrupted[--thread->signal_depth % NESTED_SIGNALS];
}

static void on_create(ThreadId parent, ThreadId id)
{
    const XArray *heritage =
        parent == VG_INVALID_THREADID ? inherited_at_start : threads[parent]->inherited;
    struct thread *thread = ALLOCATE(struct thread, 1);

    timeline_start(id, parent);
    attribution_count_thread();
    thread->id = id;
    thread->library_entry_sp = OUTSIDE_THE_LIBRARY;
    thread->core = machine.has_model ? core_create() : NULL;
    thread->own = tally_create();
    thread->inherited = new_tally_list();
    for (Word i = 0; heritage && i < VG_(sizeXA)(heritage); i++)
        inherit(thread->inherited, tally_at(heritage, i));
    threads[id] = thread;
}

static void forget(ThreadId id)
{
    struct thread *thread = threads[id];

    if (!thread)
        return;
    for (Word i = 0; i < VG_(sizeXA)(thread->inherited); i++)
        tally_release(tally_at(thread->inherited, i));
    VG_(deleteXA)(thread->inherited);
    tally_release(thread->own);
    if (thread->core)
        core_destroy(thread->core);
    VG_(free)(thread);
    threads[id] = NULL;
}

static void on_exit(ThreadId id)
{
    timeline_end(id);
    forget(id);
}

static void before_fork(ThreadId id)
{
    (void)id;
    attribution_send();
}

static void in_forked_child(ThreadId survivor)
{
    watches_drop_all();
    attribution_count_thread();
    for (ThreadId id = 0; id < VG_N_THREADS; id++) {
        if (id != survivor)
            forget(id);
    }
    timeline_keep_only(survivor);
    threads[survivor]->kernel_id = VG_(gettid)();
}

/* Valgrind starts the next program with its own list of options, so that is where the tallies go.
 */
static void pass_tallies_through_exec(XArray *tallies)
{
    XArray *options = VG_(args_for_valgrind);

    for (Word i = VG_(sizeXA)(options) - 1; i >= 0; i--) {
        const HChar *option = *(HChar **)VG_(indexXA)(options, i);

        if (VG_(strncmp)(option, TALLY_OPTION "=", sizeof TALLY_OPTION) == 0)
            VG_(removeIndexXA)(options, i);
    }
    drop_closed_tallies(tallies);
    for (Word i = 0; i < VG_(sizeXA)(tallies); i++) {
        const HChar *path = tally_at(tallies, i)->path;

        if (!path)
            continue;

        HChar *option = ALLOCATE(HChar, sizeof TALLY_OPTION + VG_(strlen)(path) + 1);

        VG_(sprintf)(option, TALLY_OPTION "=%s", path);
        VG_(addToXA)(options, &option);
    }
}

static void before_system_call(ThreadId id, UInt number, UWord *arguments, UInt count)
{
    (void)count;
    if (number == __NR_futex)
        timeline_before_futex(id, arguments[0], arguments[1]);
    else if (number == __NR_execve || number == __NR_execveat) {
        attribution_send();
        pass_tallies_through_exec(threads[id]->inherited);
    }
}

static void after_system_call(ThreadId id, UInt number, UWord *arguments, UInt count, SysRes result)
{
    (void)arguments;
    (void)count;
    (void)result;
    if (number == __NR_futex)
        timeline_after_futex(id);
}

struct tally *threads_open_tally(Int kernel_id, const HChar *shared_path)
{
    struct thread *only = NULL;

    for (ThreadId id = 0; kernel_id && !only && id < VG_N_THREADS; id++) {
        if (threads[id] && threads[id]->kernel_id == kernel_id)
            only = threads[id];
    }
    if (kernel_id && !only)
        return NULL;
    if (!shared_path)
        return tally_keep(only ? only->own : process_tally);

    struct tally *tally = *shared_path ? tally_map(shared_path) : tally_create();

    for (ThreadId id = 0; tally && id < VG_N_THREADS; id++) {
        if (threads[id] && (!only || threads[id] == only)) {
            drop_closed_tallies(threads[id]->inherited);
            inherit(threads[id]->inherited, tally);
        }
    }
    return tally;
}

void threads_inherit_at_start(const HChar *path)
{
    struct tally *tally = tally_map(path);

    if (!inherited_at_start)
        inherited_at_start = new_tally_list();
    if (tally)
        VG_(addToXA)(inherited_at_start, &tally);
}

void threads_init(void)
{
    threads = ALLOCATE(struct thread *, VG_N_THREADS);
    process_tally = tally_create();
    timeline_init();
    VG_(track_pre_thread_ll_create)(on_create);
    VG_(track_pre_thread_ll_exit)(on_exit);
    VG_(track_start_client_code)(on_resume);
    VG_(track_stop_client_code)(on_pause);
    VG_(track_pre_deliver_signal)(before_handler);
    VG_(track_post_deliver_signal)(after_handler);
    VG_(needs_syscall_wrapper)(before_system_call, after_system_call);
    VG_(atfork)(before_fork, NULL, in_forked_child);
}
