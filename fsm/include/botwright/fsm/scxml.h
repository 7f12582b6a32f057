/// Running SCXML charts whose data model is ECMAScript or null. In libbotwright-formats.
///
/// fsm_machine_read() binds all that a chart needs, and then each executor has a script heap of its
/// own. A host lets many share one, send events to one another, log, and reach the outside.
#ifndef BOTWRIGHT_FSM_SCXML_H
#define BOTWRIGHT_FSM_SCXML_H

#include <botwright/fsm/events.h>
#include <botwright/fsm/language.h>

/// The language that such charts name, for fsm_bindings.
FSM_API const fsm_language *fsm_scxml_language(void);

/// Give it as the `host` of fsm_exec_options. A host and its executors belong to one thread. It
/// numbers their sessions from 1, as they start.
typedef struct fsm_scxml_host fsm_scxml_host;

typedef struct fsm_scxml_param {
    const char *name;
    const char *value;
} fsm_scxml_param;

/// An event on its way out through an I/O processor, or in. All may be NULL.
typedef struct fsm_scxml_message {
    const char *event;
    const char *target;
    const fsm_scxml_param *params;
    size_t param_count;
    const char *content; ///< In place of parameters.
    const char *raw;     ///< Coming in: the message as it arrived, for `_event.raw`.
} fsm_scxml_message;

/// An event I/O processor besides SCXML's own.
typedef struct fsm_scxml_processor {
    const char *type;       ///< Its URI.
    const char *short_type; ///< Another name for it.
    const char *location;   ///< A session's address is this and the session's id.
    /// Failing makes the chart raise error.communication, with the error's message.
    fsm_status (*send)(const fsm_scxml_message *message, void *user, fsm_error *error);
    void *user;
} fsm_scxml_processor;

typedef struct fsm_scxml_host_options {
    /// Gets each `<log>`. Both texts may be "".
    void (*log)(const char *label, const char *text, void *user);
    /// Is told why an error event was raised, with the line of the chart if that is known.
    void (*failure)(uint32_t line, const char *text, void *user);
    void *user;
    const fsm_scxml_processor *processor; ///< It must outlast the host.
    const char *folder; ///< Where to look first for an invoked file whose path is relative.
    uint64_t seed;      ///< For Math.random(). Scripts read the date from their executor's clock.
} fsm_scxml_host_options;

/// `options` may be NULL. Returns NULL when out of memory.
FSM_API fsm_scxml_host *fsm_scxml_host_create(const fsm_scxml_host_options *options);

/// From now on Math.random() draws as from this seed, in the charts that are running too.
FSM_API void fsm_scxml_host_reseed(fsm_scxml_host *host, uint64_t seed);

/// Destroy its executors first.
FSM_API void fsm_scxml_host_destroy(fsm_scxml_host *host);

/// Queues a message from the processor for the session with this id. Fails with FSM_ERROR_UNKNOWN
/// if none is running.
FSM_API fsm_status fsm_scxml_host_deliver(fsm_scxml_host *host, const char *session,
                                          const fsm_scxml_message *message);

/// Why the host has had to cut a chart short, as for invoking itself without end; NULL if it never
/// has.
FSM_API const fsm_error *fsm_scxml_host_breakdown(const fsm_scxml_host *host);

#endif
