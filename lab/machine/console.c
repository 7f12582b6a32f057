// The commands of `botwright step`, which drive one executor.
#include "lab/machine/console.h"

#include "base/array.h"
#include "base/c_locale.h"
#include "bot/errors.h"
#include "connectors/pace.h"

#include <jansson.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Cutting a line into words.

#define BLANKS " \t\r\n"
#define MAX_FINISH_STEPS 2000000
#define MAX_DEFERRALS 30 // in a row

/// Cuts blanks from both ends, and then a pair of quotes.
static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length && strchr(BLANKS, text[length - 1])) {
        text[--length] = '\0';
    }
    if (length > 1 && text[0] == '"' && strchr(text + 1, '"') == text + length - 1) {
        text[length - 1] = '\0';
        text++;
    }
    return text;
}

/// Ends `text` after its first word, and returns what follows, without blanks or quotes around it.
static char *cut_word(char *text)
{
    char *rest = text + strcspn(text, BLANKS);
    if (*rest) {
        *rest++ = '\0';
    }
    return trim(rest);
}

/// Cuts the last word off `text` and returns it, so that a name before it may hold spaces.
static char *cut_last_word(char **text)
{
    char *word = *text + strlen(*text);
    while (word > *text && !strchr(BLANKS, word[-1])) {
        word--;
    }
    if (word == *text) {
        return NULL;
    }
    word[-1] = '\0';
    *text = trim(*text);
    return word;
}

// Commands about requests.

/// A machine's requests or its subsets.
struct catalogue {
    const char *noun;
    uint32_t (*count)(const fsm_machine *machine);
    const char *(*name)(const fsm_machine *machine, uint32_t index);
};

static const char *request_name(const fsm_machine *machine, uint32_t index)
{
    return fsm_machine_request(machine, (fsm_request_id){index}).name;
}

static const char *subset_name(const fsm_machine *machine, uint32_t index)
{
    return fsm_machine_subset(machine, (fsm_subset_id){index}).name;
}

static const struct catalogue requests = {"request", fsm_machine_request_count, request_name};
static const struct catalogue subsets = {"subset", fsm_machine_subset_count, subset_name};

/// Ignores case, as Gem files do, unless a name is matched exactly. Fills in `error` and gives 0 if
/// there is none.
static uint32_t look_up(const struct console *console, const struct catalogue *catalogue,
                        const char *name, bot_error *error)
{
    const fsm_machine *machine = fsm_exec_machine(console->exec);
    const char *best = NULL;
    uint32_t found = 0;
    for (uint32_t index = catalogue->count(machine); index; index--) {
        const char *known = catalogue->name(machine, index);
        if (strcmp(known, name) == 0) {
            return index;
        }
        found = strcasecmp(known, name) == 0 ? index : found;
        best = fsm_suggest(name, (const char *[]){best ? best : "", known}, 2);
    }
    if (!found) {
        bot_fail(error, BOT_ERROR_NOT_FOUND,
                 !*name ? "the name of a %s is missing"
                 : best ? "unknown %s \"%s\"; did you mean \"%s\"?"
                        : "unknown %s \"%s\"",
                 catalogue->noun, name, best);
    }
    return found;
}

static bot_status make_request(const struct console *console, char *rest, bot_error *error)
{
    char *name = cut_word(rest);
    for (fsm_request_type type = FSM_SWITCH; type <= FSM_STATE; type++) {
        if (strcasecmp(rest, fsm_request_type_name(type)) == 0) {
            fsm_request_id request = {look_up(console, &requests, name, error)};
            return fsm_exec_request(console->exec, request, type, NULL) ? BOT_ERROR_NOT_FOUND
                                                                        : BOT_OK;
        }
    }
    return bot_fail(error, BOT_ERROR_ARGUMENT, "write: request switch|job|action|state NAME");
}

static bot_status cancel_request(const struct console *console, char *name, bot_error *error)
{
    fsm_request_id request = {look_up(console, &requests, name, error)};
    fsm_exec_cancel_request(console->exec, request);
    return request.index ? BOT_OK : BOT_ERROR_NOT_FOUND;
}

static bot_status choose_subset(const struct console *console, char *name, bot_error *error)
{
    bool is_all = strcmp(name, "*") == 0;
    fsm_subset_id subset = {is_all ? 0 : look_up(console, &subsets, name, error)};
    if (!subset.index && !is_all) {
        return BOT_ERROR_NOT_FOUND;
    }
    fsm_exec_set_subset(console->exec, subset);
    return BOT_OK;
}

static bot_status print_route(const struct console *console, char *name, bot_error *error)
{
    const fsm_machine *machine = fsm_exec_machine(console->exec);
    fsm_request_id request = {look_up(console, &requests, name, error)};
    if (!request.index) {
        return BOT_ERROR_NOT_FOUND;
    }
    size_t room = fsm_machine_state_count(machine);
    fsm_state_id *route = malloc(room * sizeof *route);
    if (!route) {
        return out_of_memory(error);
    }
    int32_t length = fsm_machine_route(machine, fsm_exec_request_state(console->exec), request,
                                       fsm_exec_subset(console->exec), route, room);
    for (int32_t i = 0; i < length; i++) {
        fprintf(console->out, i ? " %s" : "%s", fsm_machine_state_name(machine, route[i]));
    }
    fputs(length == FSM_NO_ROUTE ? "none\n" : "\n", console->out);
    free(route);
    return BOT_OK;
}

// The other commands. Each is given the rest of its line.

static bot_status refuse_name(const struct console *console, const char *name, const char *use,
                              bot_error *error)
{
    const fsm_machine *machine = fsm_exec_machine(console->exec);
    const char *best = NULL;
    for (uint32_t id = 1; id <= fsm_machine_param_count(machine); id++) {
        fsm_param_info param = fsm_machine_param(machine, id);
        if (strcmp(param.name, name) == 0) {
            return bot_fail(error, BOT_ERROR_ARGUMENT, "\"%s\" is %s", name, use);
        }
        best = fsm_suggest(name, (const char *[]){best ? best : "", param.name}, 2);
    }
    for (size_t i = 0; i < console->stand_ins->condition_count; i++) {
        best = fsm_suggest(
            name, (const char *[]){best ? best : "", console->stand_ins->conditions[i].name}, 2);
    }
    return bot_fail(error, BOT_ERROR_NOT_FOUND,
                    best ? "unknown parameter \"%s\"; did you mean \"%s\"?"
                         : "unknown parameter \"%s\"",
                    name, best);
}

static bot_status set(const struct console *console, char *name, bot_error *error)
{
    const char *value = cut_last_word(&name);
    if (!value) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "write: set NAME VALUE");
    }
    const fsm_machine *machine = fsm_exec_machine(console->exec);
    fsm_float_id number_id = fsm_machine_find_float(machine, name);
    fsm_bool_id bool_id = fsm_machine_find_bool(machine, name);
    bool *answer = stand_ins_find(console->stand_ins, name);
    double number;
    if (number_id.index) {
        if (!parse_number(value, &number) || (isfinite(number) && fabs(number) > FLT_MAX)) {
            return bot_fail(error, BOT_ERROR_ARGUMENT, "\"%s\" is a float, and \"%s\" is not", name,
                            value);
        }
        fsm_exec_set_float(console->exec, number_id, (float)number);
        return BOT_OK;
    }
    if (!bool_id.index && !answer) {
        return refuse_name(console, name, "a trigger, which has no value; write: trigger NAME",
                           error);
    }
    bool truth = strcmp(value, "true") == 0 || strcmp(value, "1") == 0;
    if (!truth && strcmp(value, "false") != 0 && strcmp(value, "0") != 0) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "\"%s\" is true or false, not \"%s\"", name,
                        value);
    }
    fsm_exec_set_bool(console->exec, bool_id, truth);
    if (answer) {
        *answer = truth;
    }
    return BOT_OK;
}

static bot_status trigger(const struct console *console, char *name, bot_error *error)
{
    fsm_trigger_id id = fsm_machine_find_trigger(fsm_exec_machine(console->exec), name);
    if (!*name) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "write: trigger NAME");
    }
    fsm_exec_trigger(console->exec, id);
    return id.index ? BOT_OK
                    : refuse_name(console, name, "no trigger; write: set NAME VALUE", error);
}

static bot_status event(const struct console *console, char *name, bot_error *error)
{
    char *data = name + strcspn(name, BLANKS);
    if (*data) {
        *data++ = '\0';
        data += strspn(data, BLANKS);
    }
    if (!*name) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "write: event NAME, or: event NAME JSON");
    }
    json_error_t fault;
    json_t *json =
        *data ? json_loads(data, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &fault) : json_null();
    if (!json) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "the data of event \"%s\" is not JSON: %s", name,
                        fault.text);
    }
    json_decref(json);
    return fsm_exec_post(console->exec, &(fsm_event){name, *data ? data : NULL}) == FSM_OK
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_ARGUMENT, "too many events are waiting; take a step");
}

static bot_status finish(const struct console *console, char *name, bot_error *error)
{
    const char *word = cut_last_word(&name);
    fsm_outcome outcome = !word                     ? FSM_CONTINUE
                          : !strcmp(word, "done")   ? FSM_DONE
                          : !strcmp(word, "failed") ? FSM_FAILED
                                                    : FSM_CONTINUE;
    if (!outcome) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "write: finish STATE done, or: finish STATE failed");
    }
    stand_in_data *data =
        fsm_exec_data(console->exec, fsm_machine_find_state(fsm_exec_machine(console->exec), name));
    if (!data) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "\"%s\" is no active state with a behaviour",
                        name);
    }
    *data = outcome;
    return BOT_OK;
}

/// Says why a step, or the start before it, went wrong, if it did.
static bot_status judge_step(const struct console *console, fsm_status status, bot_error *error)
{
    const fsm_error *breakdown = fsm_scxml_host_breakdown(console->host);
    if (!breakdown && (status == FSM_OK || status == FSM_WARNING_DEFERRED)) {
        return BOT_OK;
    }
    if (!breakdown && status == FSM_ERROR_LIMIT) {
        char active[FSM_MESSAGE_SIZE / 2];
        fsm_exec_describe(console->exec, active, sizeof active);
        return bot_fail(error, BOT_ERROR_MACHINE,
                        "the queue of events is full: in %s, more are raised than taken", active);
    }
    return bot_fail(error, BOT_ERROR_MACHINE, "%s",
                    breakdown                    ? breakdown->message
                    : status == FSM_ERROR_MEMORY ? "out of memory"
                                                 : "the clock can run no further");
}

bot_status console_start(const struct console *console, bot_error *error)
{
    return judge_step(console, fsm_exec_start(console->exec), error);
}

static bot_status step(const struct console *console, char *text, bot_error *error)
{
    double seconds = 0;
    if (*text && !(parse_number(text, &seconds) && seconds >= 0 && seconds <= 1e9)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "a step takes from 0 to 1000000000 seconds, not \"%s\"", text);
    }
    return judge_step(console, fsm_exec_step(console->exec, FSM_SECONDS(seconds)), error);
}

static bot_status print_states(const struct console *console, bot_error *error)
{
    size_t size = fsm_exec_describe(console->exec, NULL, 0) + 1;
    char *line = malloc(size);
    if (!line) {
        return out_of_memory(error);
    }
    fsm_exec_describe(console->exec, line, size);
    fprintf(console->out, "%s\n", line);
    free(line);
    return BOT_OK;
}

static bot_status states(const struct console *console, char *rest, bot_error *error)
{
    return *rest ? bot_fail(error, BOT_ERROR_ARGUMENT, "unexpected \"%s\" after states", rest)
                 : print_states(console, error);
}

static void print_candidate(const fsm_trace *trace, void *out)
{
    char line[4 * FSM_MESSAGE_SIZE];
    fsm_trace_describe(trace, line, sizeof line);
    fprintf(out, "%s\n", line);
}

static bot_status why(const struct console *console, char *rest, bot_error *error)
{
    if (*rest) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "unexpected \"%s\" after why", rest);
    }
    const fsm_exec *exec = console->exec;
    for (fsm_state_id state = {0}; (state = fsm_exec_next_active(exec, state)).index;) {
        fprintf(console->out, "%s is %s\n", fsm_machine_state_name(fsm_exec_machine(exec), state),
                fsm_phase_name(fsm_exec_phase(exec, state)));
    }
    fsm_exec_explain(console->exec, &(fsm_observer){print_candidate, console->out});
    fsm_request_report report;
    for (uint32_t n = 0; fsm_exec_request_report(exec, n, &report); n++) {
        char line[FSM_MESSAGE_SIZE * 2];
        fsm_request_describe(exec, &report, line, sizeof line);
        fprintf(console->out, "%s\n", line);
    }
    return BOT_OK;
}

bot_status console_obey(const struct console *console, char *line, bot_error *error)
{
    static const struct {
        const char *word;
        bot_status (*obey)(const struct console *console, char *rest, bot_error *error);
    } commands[] = {
        {"set", set},
        {"trigger", trigger},
        {"event", event},
        {"finish", finish},
        {"step", step},
        {"states", states},
        {"why", why},
        {"request", make_request},
        {"cancel", cancel_request},
        {"subset", choose_subset},
        {"route", print_route},
    };

    line += strspn(line, BLANKS);
    if (!*line || *line == '#') {
        return BOT_OK;
    }
    char *rest = cut_word(line);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(line, commands[i].word) == 0) {
            bot_status status = commands[i].obey(console, rest, error);
            fflush(console->out); // another program may be waiting for the answer
            return status;
        }
    }
    return bot_fail(error, BOT_ERROR_ARGUMENT,
                    "unknown command \"%.40s\"; there are set, trigger, event, finish, request, "
                    "cancel, subset, step, states, route and why",
                    line);
}

static void record_change(const fsm_trace *trace, void *user)
{
    (void)trace;
    *(bool *)user = true;
}

/// `how` is what became of the attempt: "it stays in".
static bot_status refuse_unfinished(const struct console *console, const char *how,
                                    bot_error *error)
{
    char active[FSM_MESSAGE_SIZE / 2];
    fsm_exec_describe(console->exec, active, sizeof active);
    return bot_fail(error, BOT_ERROR_MACHINE, "the machine does not finish: %s %s", how, active);
}

/// Serves requests until a step is due, and returns how much real time has passed since `*last`.
static fsm_time await_outside(const struct console *console, fsm_time due, fsm_time *last)
{
    fsm_time before = *last;
    fsm_time left = due - (clock_now() - before);
    http_processor_wait(console->http, due < 0 ? -1 : left > 0 ? left : 0, -1);
    *last = clock_now();
    return *last - before;
}

/// `changed` is set by each change of phase, after which a polled transition may hold at once.
static bot_status run_to_end(const struct console *console, bool *changed, bot_error *error)
{
    fsm_exec *exec = console->exec;
    int deferrals = 0;
    fsm_time last = clock_now();
    for (long steps = 0; !fsm_exec_final_state(exec).index; steps++) {
        fsm_time skip = *changed ? 0 : fsm_exec_time_to_timer(exec);
        if (console->http) {
            steps = skip == 0 ? steps : 0; // A chart that waits for the world is not stuck.
            skip = await_outside(console, skip, &last);
        }
        if (skip < 0 || steps == MAX_FINISH_STEPS || deferrals == MAX_DEFERRALS) {
            return refuse_unfinished(
                console, skip < 0 ? "it stays in" : "it goes round and round, lately in", error);
        }
        *changed = false;
        fsm_status status = fsm_exec_step(exec, skip);
        deferrals = status == FSM_WARNING_DEFERRED ? deferrals + 1 : 0;
        if (judge_step(console, status, error) != BOT_OK) {
            return BOT_ERROR_MACHINE;
        }
    }
    return print_states(console, error);
}

bot_status console_finish(const struct console *console, bot_error *error)
{
    bool changed = true;
    fsm_observer observer = {record_change, &changed, FSM_TRACE_PHASE};
    fsm_exec_add_observer(console->exec, &observer);
    bot_status status = run_to_end(console, &changed, error);
    fsm_exec_remove_observer(console->exec, &observer);
    return status;
}
