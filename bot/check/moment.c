// The test kit that plays a recording up to one tick.
#include "base/array.h"
#include "base/c_locale.h"

#include <botwright/bot/moment.h>
#include <botwright/fsm/trace.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct move {
    uint32_t unit;
    fsm_state_id from, to;
};

struct moment {
    bot_moment public;
    bot_client *client;
    bot_client_options given;
    bot_connector game;
    bool is_undecided; ///< `seen` has a tick that the bot has not answered.
    struct move_watcher {
        fsm_observer observer;
        struct moment *moment;
        uint32_t unit;
    } own;
    struct move *moves; ///< Of the last decision.
    size_t move_count;
    char *text;
    char saying[BOT_TEXT_SIZE];
};

static struct moment *inside(bot_moment *moment)
{
    return (struct moment *)moment;
}

// Check reports every assertion that passes to its runner, which is too slow for each tick.

static void require(bot_status status, const bot_error *error)
{
    if (status != BOT_OK) {
        ck_abort_msg("%s", error->message);
    }
}

static void *resize(void *block, size_t size)
{
    block = realloc(block, size ? size : 1);
    if (!block) {
        ck_abort_msg("out of memory");
    }
    return block;
}

static void note_move(const fsm_trace *trace, void *user)
{
    const struct move_watcher *move_watcher = user;
    struct moment *moment = move_watcher->moment;
    moment->moves = resize(moment->moves, (moment->move_count + 1) * sizeof *moment->moves);
    moment->moves[moment->move_count++] =
        (struct move){move_watcher->unit, trace->state, trace->target};
}

static void watch(struct move_watcher *move_watcher, struct moment *moment, uint32_t unit,
                  fsm_exec *exec)
{
    *move_watcher =
        (struct move_watcher){{note_move, move_watcher, FSM_TRACE_TRANSITION}, moment, unit};
    fsm_exec_add_observer(exec, &move_watcher->observer);
}

static void watch_unit(bot_unit_agent *unit, void *user)
{
    unit->watcher = resize(NULL, sizeof(struct move_watcher));
    watch(unit->watcher, user, unit->unit->id.index, unit->exec);
}

static void forget_unit(bot_unit_agent *unit, void *user)
{
    (void)user;
    struct move_watcher *move_watcher = unit->watcher;
    fsm_exec_remove_observer(unit->exec, &move_watcher->observer);
    free(move_watcher);
}

static void pass_log(const bot_log_line *line, void *user)
{
    const struct moment *moment = user;
    moment->given.log(line, moment->given.user);
}

static void pass_fault(const fsm_fault *fault, void *user)
{
    const struct moment *moment = user;
    moment->given.fault(fault, moment->given.user);
}

bot_moment *bot_moment_create(const bot_def *bot, const bot_client_options *options,
                              const bot_connector *game)
{
    bot_client_options own = options ? *options : (bot_client_options){0};
    struct moment *moment = resize(NULL, sizeof *moment);
    *moment = (struct moment){.given = own, .game = *game};
    own.log = own.log ? pass_log : NULL;
    own.fault = own.fault ? pass_fault : NULL;
    own.unit_joined = watch_unit;
    own.unit_left = forget_unit;
    own.user = moment;
    bot_error error;
    require(bot_client_create(bot, &own, &moment->client, &error), &error);
    moment->public.me = bot_client_agent(moment->client);
    watch(&moment->own, moment, 0, bot_client_agent(moment->client)->exec);
    return &moment->public;
}

static void free_lists(bot_moment *moment)
{
    void *lists[] = {moment->players, moment->items, moment->projectiles, moment->flags,
                     moment->events,  moment->units, moment->stocks,      moment->sounds};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]);
    }
}

void bot_moment_destroy(bot_moment *moment)
{
    if (!moment) {
        return;
    }
    struct moment *whole = inside(moment);
    bot_client_destroy(whole->client);
    whole->game.close(whole->game.user);
    free_lists(moment);
    free(whole->moves);
    free(whole->text);
    free(whole);
}

static void *copy(const void *list, size_t size)
{
    void *block = resize(NULL, size);
    return size ? memcpy(block, list, size) : block;
}

static void take_next_tick(struct moment *moment)
{
    bot_moment *open = &moment->public;
    bot_observation *seen = &open->seen;
    bot_error error;
    *seen = (bot_observation){0};
    require(moment->game.sense(moment->game.user, seen, &error), &error);
    free_lists(open);
    seen->players = open->players = copy(seen->players, seen->player_count * sizeof(bot_player));
    seen->items = open->items = copy(seen->items, seen->item_count * sizeof(bot_item));
    seen->projectiles = open->projectiles =
        copy(seen->projectiles, seen->projectile_count * sizeof(bot_projectile));
    seen->flags = open->flags = copy(seen->flags, seen->flag_count * sizeof(bot_flag));
    seen->events = open->events = copy(seen->events, seen->event_count * sizeof(bot_event));
    seen->units = open->units = copy(seen->units, seen->unit_count * sizeof(bot_unit));
    seen->stocks = open->stocks = copy(seen->stocks, seen->stock_count * sizeof(bot_stock));
    seen->sounds = open->sounds = copy(seen->sounds, seen->sound_count * sizeof(bot_sound));
    moment->is_undecided = true;
}

void bot_moment_reach(bot_moment *moment, fsm_time time)
{
    while (!inside(moment)->is_undecided || moment->seen.time < time) {
        if (inside(moment)->is_undecided) {
            bot_moment_decide(moment);
        }
        take_next_tick(inside(moment));
        if (moment->seen.over) {
            ck_abort_msg("the game is over at %s s",
                         c_numeral((float)fsm_time_seconds(moment->seen.time)).text);
        }
    }
}

void bot_moment_reload(bot_moment *moment, fsm_machine *machine)
{
    bot_error error;
    require(bot_client_reload(inside(moment)->client, machine, &error), &error);
    inside(moment)->move_count = 0;
}

void bot_moment_decide(bot_moment *moment)
{
    struct moment *whole = inside(moment);
    if (!whole->is_undecided) {
        ck_abort_msg("there is no tick to decide; call bot_moment_reach() first");
    }
    whole->is_undecided = false;
    whole->move_count = 0;
    bot_error error;
    require(bot_client_observe(whole->client, &moment->seen, &error), &error);
    const bot_command *command = bot_client_decide(whole->client);
    moment->orders = bot_orders_in_force(moment->me);
    if (moment->orders.saying) {
        bot_text_copy(whole->saying, sizeof whole->saying, moment->orders.saying);
        moment->orders.saying = whole->saying;
    }
    moment->commands = command->units;
    moment->command_count = command->unit_count;
    require(whole->game.act(whole->game.user, command, &error), &error);
}

static const fsm_exec *exec_of(const bot_moment *moment, uint32_t unit)
{
    size_t count;
    bot_unit_agent *const *units = bot_units(moment->me, &count);
    for (size_t i = 0; i < count; i++) {
        if (units[i]->unit->id.index == unit) {
            return units[i]->exec;
        }
    }
    return unit ? NULL : moment->me->exec;
}

static void clear_text(struct moment *moment)
{
    moment->text = resize(moment->text, 1);
    *moment->text = '\0';
}

/// `joint` is left out at the start.
static void add_text(struct moment *moment, const char *joint, const char *words)
{
    size_t used = strlen(moment->text);
    size_t more = strlen(joint) + strlen(words) + 1;
    moment->text = resize(moment->text, used + more);
    snprintf(moment->text + used, more, "%s%s", used ? joint : "", words);
    bot_text_copy(moment->text + used, more, moment->text + used);
}

const char *bot_moment_states(bot_moment *moment, uint32_t unit)
{
    const fsm_exec *exec = exec_of(moment, unit);
    clear_text(inside(moment));
    for (fsm_state_id state = {0}; exec && (state = fsm_exec_next_active(exec, state)).index;) {
        add_text(inside(moment), " ", fsm_machine_state_name(fsm_exec_machine(exec), state));
    }
    return inside(moment)->text;
}

const char *bot_moment_fired(bot_moment *moment, uint32_t unit)
{
    struct moment *whole = inside(moment);
    const fsm_exec *exec = exec_of(moment, unit);
    clear_text(whole);
    for (size_t i = 0; exec && i < whole->move_count; i++) {
        const fsm_machine *machine = fsm_exec_machine(exec);
        struct move move = whole->moves[i];
        if (move.unit == unit) {
            add_text(whole, ", ",
                     move.from.index ? fsm_machine_state_name(machine, move.from) : "*");
            add_text(whole, " -> ",
                     move.to.index ? fsm_machine_state_name(machine, move.to) : "(stays)");
        }
    }
    return whole->text;
}

const char *bot_moment_url(const char *file, const char *recording, char *url, size_t size)
{
    const char *slash = strrchr(file, '/');
    int folder = slash && *recording != '/' ? (int)(slash - file) + 1 : 0;
    if ((size_t)snprintf(url, size, "replay:%.*s%s", folder, file, recording) >= size) {
        ck_abort_msg("the path of %s is too long", recording);
    }
    return url;
}

void bot_moment_assert_command(const bot_moment *moment, const bot_unit_command *expected,
                               const char *file, int line)
{
    for (size_t i = 0; i < moment->command_count; i++) {
        const bot_unit_command *given = &moment->commands[i];
        if (given->unit.index == expected->unit.index && given->task == expected->task &&
            given->target.index == expected->target.index && given->count == expected->count &&
            bot_distance(given->point, expected->point) < 0.01F &&
            strcmp(given->type, expected->type) == 0) {
            return;
        }
    }
    _ck_assert_failed(file, line, "command", "unit %u got no such command", expected->unit.index);
}
