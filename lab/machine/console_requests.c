// The console's commands about requests.
#include "bot/errors.h"
#include "lab/machine/console.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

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

bot_status console_request(const struct console *console, char *rest, bot_error *error)
{
    char *name = console_cut_word(rest);
    for (fsm_request_type type = FSM_SWITCH; type <= FSM_STATE; type++) {
        if (strcasecmp(rest, fsm_request_type_name(type)) == 0) {
            fsm_request_id request = {look_up(console, &requests, name, error)};
            return fsm_exec_request(console->exec, request, type, NULL) ? BOT_ERROR_NOT_FOUND
                                                                        : BOT_OK;
        }
    }
    return bot_fail(error, BOT_ERROR_ARGUMENT, "write: request switch|job|action|state NAME");
}

bot_status console_cancel(const struct console *console, char *name, bot_error *error)
{
    fsm_request_id request = {look_up(console, &requests, name, error)};
    fsm_exec_cancel_request(console->exec, request);
    return request.index ? BOT_OK : BOT_ERROR_NOT_FOUND;
}

bot_status console_subset(const struct console *console, char *name, bot_error *error)
{
    bool is_all = strcmp(name, "*") == 0;
    fsm_subset_id subset = {is_all ? 0 : look_up(console, &subsets, name, error)};
    if (!subset.index && !is_all) {
        return BOT_ERROR_NOT_FOUND;
    }
    fsm_exec_set_subset(console->exec, subset);
    return BOT_OK;
}

bot_status console_route(const struct console *console, char *name, bot_error *error)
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
