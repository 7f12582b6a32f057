// Calling on the machine's script language.
#include "fsm/exec/step.h"

#include <string.h>

static fsm_script script_at(const fsm_machine *machine, uint32_t id)
{
    return (fsm_script){id, machine->image.names + id};
}

static const fsm_language *language_of(const struct step *step)
{
    return &step->exec->machine->language;
}

static void *session_of(const fsm_exec *exec)
{
    return exec->machine->language.open ? exec_inbox(exec)->session
                                        : exec_data(exec, exec->machine->states);
}

bool script_open(struct step *step)
{
    fsm_exec *exec = step->exec;
    fsm_tick tick = *tick_for(step, states_of(step));
    if (language_of(step)->open) {
        exec_inbox(exec)->session = language_of(step)->open(&tick, exec_settings(exec)->host);
        return exec_inbox(exec)->session;
    }
    if (states_of(step)->behaviour.data_size) {
        memset(session_of(exec), 0, states_of(step)->behaviour.data_size);
    }
    return true;
}

void script_close(fsm_exec *exec)
{
    void *session = exec_inbox(exec) ? exec_inbox(exec)->session : NULL;
    if (session) {
        exec_inbox(exec)->session = NULL;
        if (exec->machine->language.close) {
            exec->machine->language.close(session);
        }
    }
}

void script_run(struct step *step, const struct state *state, uint32_t script)
{
    if (language_of(step)->act) {
        fsm_tick tick = *tick_for(step, state);
        language_of(step)->act(&tick, session_of(step->exec),
                               script_at(step->exec->machine, script));
    }
}

bool script_test(const fsm_tick *tick, uint32_t script)
{
    const fsm_machine *machine = tick->exec->machine;
    return machine->language.test &&
           machine->language.test(tick, session_of(tick->exec), script_at(machine, script));
}

const char *script_result(struct step *step, const struct state *final)
{
    if (!final->result_script || !language_of(step)->result) {
        return NULL;
    }
    fsm_tick tick = *tick_for(step, final);
    return language_of(step)->result(&tick, session_of(step->exec),
                                     script_at(step->exec->machine, final->result_script));
}

bool script_take(struct step *step)
{
    if (!language_of(step)->take) {
        return true;
    }
    fsm_tick tick = *tick_for(step, states_of(step));
    return language_of(step)->take(&tick, session_of(step->exec));
}

void script_settle(struct step *step)
{
    if (!language_of(step)->settle) {
        return;
    }
    struct inbox *inbox = exec_inbox(step->exec);
    const struct inbox_item *next = inbox->queues[QUEUE_DELAYED].first;
    fsm_tick tick = *tick_for(step, states_of(step));
    fsm_time horizon = next && next->due < tick.now ? next->due : tick.now;
    tick.now = inbox->settled_at = horizon > inbox->settled_at ? horizon : inbox->settled_at;
    language_of(step)->settle(&tick, session_of(step->exec));
}

fsm_time script_time_to_timer(const fsm_exec *exec)
{
    const fsm_language *language = &exec->machine->language;
    return language->time_to_timer ? language->time_to_timer(session_of(exec), exec->now) : -1;
}

const char *fsm_machine_language(const fsm_machine *machine)
{
    return machine->language_name ? machine->image.names + machine->language_name : NULL;
}

bool fsm_machine_next_script(const fsm_machine *machine, uint32_t *cursor, fsm_script *script,
                             fsm_script_use *use)
{
    const struct image *image = &machine->image;
    uint32_t extras = image->header->extra_count;
    while (*cursor < extras) {
        const struct image_extra *extra = &image->extras[(*cursor)++];
        if (extra_is_script(extra->kind)) {
            *script = script_at(machine, extra->value);
            *use = extra->kind == EXTRA_RESULT_SCRIPT                   ? FSM_SCRIPT_RESULT
                   : extra->kind == EXTRA_ENTRY_SCRIPT && !extra->owner ? FSM_SCRIPT_PROLOGUE
                                                                        : FSM_SCRIPT_ACT;
            return true;
        }
    }
    while (*cursor - extras < image->header->guard_count) {
        const struct image_guard *guard = &image->guards[(*cursor)++ - extras];
        if (guard->op == GUARD_SCRIPT) {
            *script = script_at(machine, guard->script);
            *use = FSM_SCRIPT_TEST;
            return true;
        }
    }
    return false;
}

uint32_t fsm_machine_script_digest(const fsm_machine *machine)
{
    uint32_t crc = 0;
    fsm_script script;
    fsm_script_use use;
    for (uint32_t cursor = 0; fsm_machine_next_script(machine, &cursor, &script, &use);) {
        crc = crc32_add(crc, (const uint32_t[]){script.id, use}, 2 * sizeof(uint32_t));
        crc = crc32_add(crc, script.text, strlen(script.text));
    }
    return crc ? crc : 1;
}
