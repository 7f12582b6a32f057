/// Requests: asking a machine for a kind of state, and leaving it to choose and to find the way.
/// docs/requests.md defines the rules.
#ifndef BOTWRIGHT_FSM_REQUESTS_H
#define BOTWRIGHT_FSM_REQUESTS_H

#include <botwright/fsm/exec.h>

/// Handles, numbered from 1 and good for every executor of that machine. Zero means none.
typedef struct fsm_tag_id {
    uint32_t index;
} fsm_tag_id;

typedef struct fsm_request_id {
    uint32_t index;
} fsm_request_id;

typedef struct fsm_subset_id {
    uint32_t index;
} fsm_subset_id;

// What a machine has. Its strings last as long as it does.

FSM_API uint32_t fsm_machine_tag_count(const fsm_machine *machine);
FSM_API uint32_t fsm_machine_request_count(const fsm_machine *machine);
FSM_API uint32_t fsm_machine_subset_count(const fsm_machine *machine);

/// None if there is no such thing. They search, so look a name up once.
FSM_API fsm_tag_id fsm_machine_find_tag(const fsm_machine *machine, const char *name);
FSM_API fsm_request_id fsm_machine_find_request(const fsm_machine *machine, const char *name);
FSM_API fsm_subset_id fsm_machine_find_subset(const fsm_machine *machine, const char *name);

typedef struct fsm_request_info {
    const char *name;
    fsm_tag_id tag; ///< The one of its name. None if no state has that.
    int32_t priority;
    uint32_t duration;
    bool interrupt;
    const char *exit;         ///< Or NULL.
    const char *switch_table; ///< Or NULL.
    bool switch_back;
} fsm_request_info;

typedef struct fsm_subset_info {
    const char *name;
    fsm_subset_id parent;
    bool initial;
} fsm_subset_info;

typedef struct fsm_switch_pair {
    const char *table;
    fsm_state_id left, right;
} fsm_switch_pair;

/// The name is "" for none, or for an id that the machine lacks.
FSM_API const char *fsm_machine_tag_name(const fsm_machine *machine, fsm_tag_id tag);
FSM_API fsm_request_info fsm_machine_request(const fsm_machine *machine, fsm_request_id request);
FSM_API fsm_subset_info fsm_machine_subset(const fsm_machine *machine, fsm_subset_id subset);

FSM_API bool fsm_machine_has_tag(const fsm_machine *machine, fsm_state_id state, fsm_tag_id tag);

/// A state's `n`th tag, from 0; none after the last.
FSM_API fsm_tag_id fsm_machine_state_tag(const fsm_machine *machine, fsm_state_id state,
                                         uint32_t n);

/// Whether routes may enter a state under a subset. Under none, they may enter any.
FSM_API bool fsm_machine_enables(const fsm_machine *machine, fsm_subset_id subset,
                                 fsm_state_id state);

/// The `n`th name, from 0, in a state's `only_for`; NULL after the last.
FSM_API const char *fsm_machine_only_for(const fsm_machine *machine, fsm_state_id state,
                                         uint32_t n);

/// What a state's `n`th part does, from 0; NULL after the last.
FSM_API const char *fsm_machine_part(const fsm_machine *machine, fsm_state_id state, uint32_t n);

/// The `n`th pair of all the switch tables, from 0. The table is NULL after the last.
FSM_API fsm_switch_pair fsm_machine_switch_pair(const fsm_machine *machine, uint32_t n);

#define FSM_NO_ROUTE (-1)

/// Gives the number of states on the route that a request would take from a state, or FSM_NO_ROUTE,
/// and writes as many of them as fit. `from` is not one of them, so 0 says that it has the tag.
FSM_API int32_t fsm_machine_route(const fsm_machine *machine, fsm_state_id from,
                                  fsm_request_id request, fsm_subset_id subset, fsm_state_id *route,
                                  size_t room);

// Asking an executor. Callbacks may call all of these. Nothing is left or entered before the
// executor's next chance to choose, and none of them allocates.

/// How long a request lasts. The caller chooses with each call.
typedef enum fsm_request_type {
    FSM_SWITCH, ///< Until a state with its tag is reached, however long that takes.
    FSM_JOB,    ///< While it is repeated, at least once in `duration` steps. It holds its state.
    FSM_ACTION, ///< While it is repeated in every step, until a call finds that it has arrived.
    FSM_STATE,  ///< Until it is cancelled. It holds its state.
} fsm_request_type;

/// "switch", "job", "action" or "state".
FSM_API const char *fsm_request_type_name(fsm_request_type type);

/// Makes a request, or repeats it. Repeating keeps its place among those of equal priority, unless
/// the type is another. `arrived`, unless NULL, is told whether it has reached a state with its
/// tag.
///
/// Fails with FSM_ERROR_UNKNOWN for an id that the machine lacks, and with FSM_ERROR_LIMIT if the
/// executor's `request_capacity` is taken up. A machine that has finished or been stopped drops it.
FSM_API fsm_status fsm_exec_request(fsm_exec *exec, fsm_request_id request, fsm_request_type type,
                                    bool *arrived);

/// Ends a request, without its `exit`. A route that it has begun is still followed to the end.
FSM_API void fsm_exec_cancel_request(fsm_exec *exec, fsm_request_id request);

/// Chooses the states that later routes may enter: with none, all. The choice outlasts a reset.
FSM_API fsm_status fsm_exec_set_subset(fsm_exec *exec, fsm_subset_id subset);
FSM_API fsm_subset_id fsm_exec_subset(const fsm_exec *exec);

/// Whether any active state has the tag.
FSM_API bool fsm_exec_has_tag(const fsm_exec *exec, fsm_tag_id tag);

/// The active one of the states among which requests choose, or none.
FSM_API fsm_state_id fsm_exec_request_state(const fsm_exec *exec);

/// How a request stands. New ones are added at the end.
typedef enum fsm_standing {
    FSM_REQUEST_UNDER_WAY, ///< Its route is being followed.
    FSM_REQUEST_ARRIVED,   ///< It holds its state; an action waits for the call that ends it.

    // It waits:
    FSM_REQUEST_QUEUED,    ///< For the next step, or for the machine to come to rest.
    FSM_REQUEST_OUTRANKED, ///< `rival` holds a tag that its route would leave, or goes first.
    FSM_REQUEST_NO_ROUTE,  ///< No edges lead to a state with its tag.
    FSM_REQUEST_BARRED,    ///< Some do, but not within the subset.
    FSM_REQUEST_PASSING,   ///< It would hold its state, but a transit leads on to one without the
                           ///< tag.

    // It has just ended, which only a trace tells:
    FSM_REQUEST_MET,       ///< A switch has reached its tag, or an action's call has succeeded.
    FSM_REQUEST_EXPIRED,   ///< It was not repeated in time.
    FSM_REQUEST_DISPLACED, ///< A job has lost its state to `rival`.
    FSM_REQUEST_CANCELLED,
} fsm_standing;

typedef struct fsm_request_report {
    fsm_request_id request;
    fsm_request_type type;
    bool is_exit; ///< It is the switch to the state that this request names as its `exit`.
    fsm_standing standing;
    fsm_request_id rival;
} fsm_request_report;

/// Tells of the executor's `n`th request, from 0, the strongest first. False after the last.
FSM_API bool fsm_exec_request_report(const fsm_exec *exec, uint32_t n, fsm_request_report *report);

/// Puts a report into one line: "job repair: outranked by move". Writes and returns as snprintf()
/// does.
FSM_API size_t fsm_request_describe(const fsm_exec *exec, const fsm_request_report *report,
                                    char *text, size_t size);

#endif
