#include "bot/client/make_machines.h"

#include "bot/client/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// The ways to a machine, the first that is there being taken.
struct source {
    const char *whose; ///< Goes before the bot's name in a message.
    fsm_machine *given;
    void (*build)(fsm_builder *builder, const void *context);
    const char *file;
    const fsm_bindings *bindings;
};

static bot_status obtain(const struct agent *agent, const char *name, const struct source *source,
                         fsm_machine **machine, bot_error *error)
{
    *machine = fsm_machine_retain(source->given);
    if (*machine) {
        return BOT_OK;
    }
    if (!source->build) {
        return bot_fail(error, BOT_ERROR_MACHINE,
                        source->file ? "%s \"%s\" has its machine in %s; read that with "
                                       "fsm_machine_read(), and give it to the client as an option"
                                     : "%s \"%s\" has neither a build function nor a machine file",
                        source->whose, name, source->file);
    }
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_bind(builder, source->bindings);
    source->build(builder, agent->public.context);
    fsm_error fault;
    fsm_status status = fsm_builder_finish(builder, machine, &fault);
    size_t count;
    const fsm_fault *faults = fsm_builder_faults(builder, &count);
    for (size_t i = 0; agent->options.fault && i < count; i++) {
        agent->options.fault(&faults[i], agent->options.user);
    }
    fsm_builder_destroy(builder);
    return status == FSM_OK ? BOT_OK
                            : bot_fail(error, BOT_ERROR_MACHINE, "the machine of %s \"%s\": %s",
                                       source->whose, name, fault.message);
}

/// For a commander that does all its work in `sense`.
static void build_one_state(fsm_builder *builder, const void *context)
{
    (void)context;
    fsm_builder_add_state(builder, &(fsm_state_def){.name = "command"});
    fsm_builder_set_initial(builder, "command");
}

bot_status machine_for_bot(const struct agent *agent, const bot_def *bot, fsm_machine **machine,
                           bot_error *error)
{
    bool does_without = bot->units && !bot->build && !bot->machine_file;
    struct source source = {"bot", agent->options.machine,
                            does_without ? build_one_state : bot->build, bot->machine_file,
                            &bot->bindings};
    return obtain(agent, bot->name, &source, machine, error);
}

bot_status machine_for_units(const struct agent *agent, const bot_def *bot, fsm_machine **machine,
                             bot_error *error)
{
    const bot_unit_def *units = bot->units;
    struct source source = {"a unit of bot", agent->options.unit_machine, units->build,
                            units->machine_file, &units->bindings};
    return obtain(agent, bot->name, &source, machine, error);
}

#define ARROW "->"

/// Whether the text up to `end`, without the spaces around it, is `name` or nothing at all.
static bool end_matches(const char *text, const char *end, const char *name)
{
    text += strspn(text, " ");
    while (end > text && end[-1] == ' ') {
        end--;
    }
    size_t length = end > text ? (size_t)(end - text) : 0;
    return !length || (strlen(name) == length && memcmp(text, name, length) == 0);
}

static const char *source_name(const fsm_machine *machine, fsm_transition_info info)
{
    return info.from.index ? fsm_machine_state_name(machine, info.from) : "*";
}

static bool matches(const fsm_machine *machine, fsm_transition_id id, const char *pattern)
{
    fsm_transition_info info = fsm_machine_transition(machine, id);
    const char *arrow = strstr(pattern, ARROW);
    const char *target = arrow ? arrow + strlen(ARROW) : pattern;
    return pattern[strspn(pattern, " " ARROW)] &&
           (!arrow || end_matches(pattern, arrow, source_name(machine, info))) &&
           end_matches(target, target + strlen(target), fsm_machine_state_name(machine, info.to));
}

static bool has_match(const fsm_machine *machine, const char *pattern)
{
    for (fsm_transition_id id = {1}; machine && id.index <= fsm_machine_transition_count(machine);
         id.index++) {
        if (matches(machine, id, pattern)) {
            return true;
        }
    }
    return false;
}

static bool can_be_forced(const fsm_exec *exec, fsm_transition_id id)
{
    fsm_transition_info info = fsm_machine_transition(fsm_exec_machine(exec), id);
    return info.to.index && !info.on_request &&
           (info.from.index ? fsm_exec_is_active(exec, info.from)
                            : fsm_exec_next_active(exec, info.from).index);
}

/// With an executor, only those that it could be forced to take.
static void list_transitions(const fsm_machine *machine, const fsm_exec *exec,
                             char list[static FSM_MESSAGE_SIZE])
{
    size_t used = strlen(list);
    for (fsm_transition_id id = {1}; machine && id.index <= fsm_machine_transition_count(machine) &&
                                     used < FSM_MESSAGE_SIZE - 1;
         id.index++) {
        fsm_transition_info info = fsm_machine_transition(machine, id);
        if (exec && !can_be_forced(exec, id)) {
            continue;
        }
        snprintf(list + used, FSM_MESSAGE_SIZE - used, "%s%s " ARROW " %s", used ? ", " : "",
                 source_name(machine, info), fsm_machine_state_name(machine, info.to));
        used = strlen(list);
    }
}

bot_status ablation_check(const bot_client_options *options, const char *bot,
                          const fsm_machine *own, const fsm_machine *units, bot_error *error)
{
    for (const char *const *pattern = options->switched_off; pattern && *pattern; pattern++) {
        if (!has_match(own, *pattern) && !has_match(units, *pattern)) {
            char known[FSM_MESSAGE_SIZE] = "";
            list_transitions(own, NULL, known);
            list_transitions(units, NULL, known);
            return bot_fail(error, BOT_ERROR_ARGUMENT,
                            "bot \"%s\" has no transition \"%s\" to switch off; it has %s", bot,
                            *pattern, *known ? known : "none");
        }
    }
    return BOT_OK;
}

bot_status find_transition_to_force(const fsm_exec *exec, const char *pattern,
                                    fsm_transition_id *found, bot_error *error)
{
    const fsm_machine *machine = fsm_exec_machine(exec);
    for (fsm_transition_id id = {1}; id.index <= fsm_machine_transition_count(machine);
         id.index++) {
        if (can_be_forced(exec, id) && matches(machine, id, pattern)) {
            *found = id;
            return BOT_OK;
        }
    }
    char states[BOT_TEXT_SIZE], known[FSM_MESSAGE_SIZE] = "";
    fsm_exec_describe(exec, states, sizeof states);
    list_transitions(machine, exec, known);
    return *states
               ? bot_fail(error, BOT_ERROR_ARGUMENT,
                          "the bot is in \"%s\", and cannot take \"%s\"; it can take %s", states,
                          pattern, *known ? known : "none")
               : bot_fail(error, BOT_ERROR_ARGUMENT,
                          "the bot cannot take \"%s\": it is dead, or its machine has not begun",
                          pattern);
}

static bot_status ablation_apply(const bot_client_options *options, fsm_machine **machine,
                                 bot_error *error)
{
    fsm_machine *whole = *machine;
    if (!whole || !options->switched_off || !*options->switched_off) {
        return BOT_OK;
    }
    uint32_t most = fsm_machine_transition_count(whole);
    fsm_transition_id *dropped = calloc(most + 1, sizeof *dropped);
    size_t count = 0;
    for (fsm_transition_id id = {1}; dropped && id.index <= most; id.index++) {
        const char *const *pattern = options->switched_off;
        while (*pattern && !matches(whole, id, *pattern)) {
            pattern++;
        }
        dropped[count] = id;
        count += *pattern != NULL;
    }
    fsm_error failure = {FSM_ERROR_MEMORY, "out of memory"};
    *machine = NULL;
    if (dropped) {
        fsm_machine_without(whole, dropped, count, machine, &failure);
    }
    free(dropped);
    fsm_machine_release(whole);
    return *machine ? BOT_OK : bot_fail(error, BOT_ERROR_MACHINE, "%s", failure.message);
}

bot_status machine_adapt(const bot_client_options *options, fsm_machine **machine, bot_error *error)
{
    bot_status status = constants_apply(options, machine, error);
    return status ? status : ablation_apply(options, machine, error);
}

bot_status stand_in_apply(const bot_def *bot, fsm_machine **machine, bot_error *error)
{
    const bot_stand_in *stand_in = bot->stand_in;
    fsm_machine *before = *machine;
    if (!stand_in) {
        return BOT_OK;
    }
    fsm_error failure;
    fsm_machine_with_behaviour(before, stand_in->state, stand_in->behaviour, stand_in->data,
                               machine, &failure);
    fsm_machine_release(before);
    return *machine
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_ARGUMENT, "bot \"%s\": %s", bot->name, failure.message);
}
