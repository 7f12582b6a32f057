#include "bot/client/machines.h"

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
