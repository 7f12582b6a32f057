/// How scripts reach the engine, which knows no script language itself.
///
/// To the engine a script is a text in the image. A machine names one language, and the bindings
/// supply the functions that carry its scripts out.
#ifndef BOTWRIGHT_FSM_LANGUAGE_H
#define BOTWRIGHT_FSM_LANGUAGE_H

#include <botwright/fsm/behaviour.h>
#include <botwright/fsm/machine.h>

typedef struct fsm_script {
    uint32_t id;      ///< Never zero. Within one image, equal texts and only those have equal ids.
    const char *text; ///< Lasts as long as the machine.
} fsm_script;

/// In each call `tick->state` is the state that the script belongs to: none for the machine's own.
/// Any function may be NULL. None may step or stop its own executor.
typedef struct fsm_language {
    const char *name;

    /// Without `open`, a session is this many bytes in the executor, which start as zeros and go
    /// into snapshots. With it, the executor cannot be saved.
    size_t data_size;
    /// Makes the session of an executor that is starting, from the `host` in its options. NULL
    /// fails the start with FSM_ERROR_MEMORY. The session lasts until a reset or the executor's
    /// end.
    void *(*open)(const fsm_tick *tick, void *host);
    void (*close)(void *session);

    void (*act)(const fsm_tick *tick, void *session, fsm_script script);
    bool (*test)(const fsm_tick *tick, void *session, fsm_script script);
    /// The data for the "done.state" event of a final state's parent, or NULL. It is copied at
    /// once. For a top-level final state this is called once that has been left, for the session's
    /// own use.
    const char *(*result)(const fsm_tick *tick, void *session, fsm_script script);

    /// Is shown `tick->event` as it comes off the queue, before transitions are chosen. False says
    /// that it was only waiting there on its way elsewhere, and the machine never sees it.
    bool (*take)(const fsm_tick *tick, void *session);
    /// The machine has come to rest, and is about to look for an external event: the moment to
    /// start and to step other machines. It comes at least once in each start and step. So that
    /// their timers keep in order with ours, `tick->now` goes no further than our next delayed
    /// event, and never back.
    void (*settle)(const fsm_tick *tick, void *session);
    /// As fsm_exec_time_to_timer(), for the session's own work. `now` is the executor's clock.
    fsm_time (*time_to_timer)(const void *session, fsm_time now);

    /// For scripts that were compiled beforehand: the fsm_machine_script_digest() of their machine.
    /// Unless it is zero, binding them to a machine with other scripts is an error.
    uint32_t digest;
} fsm_language;

typedef enum fsm_script_use {
    FSM_SCRIPT_ACT,
    FSM_SCRIPT_TEST,
    FSM_SCRIPT_RESULT,
    FSM_SCRIPT_PROLOGUE, ///< The machine's own script, which is given to `act` as it starts.
} fsm_script_use;

/// The name of the machine's script language, or NULL.
FSM_API const char *fsm_machine_language(const fsm_machine *machine);

/// A digest of all the machine's scripts and their ids. Never zero.
FSM_API uint32_t fsm_machine_script_digest(const fsm_machine *machine);

/// Gives the script at each place where one is used, and then false. `cursor` starts at 0.
FSM_API bool fsm_machine_next_script(const fsm_machine *machine, uint32_t *cursor,
                                     fsm_script *script, fsm_script_use *use);

#endif
