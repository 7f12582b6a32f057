// `botwright diff`: playing a recording to a bot until it decides otherwise.
#include "lab/study/decision.h"
#include "lab/study/study.h"

#include <botwright/connectors.h>

#include <limits.h>
#include <string.h>

/// Whether two lists have the same text under a key, item by item.
static bool agree_on(const json_t *a, const json_t *b, const char *key)
{
    bool agree = json_array_size(a) == json_array_size(b);
    FOR_EACH_ITEM(item, a) {
        agree &= field_is(json_array_get(b, item_at), key, field_text(item, key));
    }
    return agree;
}

bool ticks_agree_on(const struct tick_cursor *one, const struct tick_cursor *other, const char *key)
{
    const json_t *a = json_object_get(one->tick, key), *b = json_object_get(other->tick, key);
    bool are_empty =
        !json_array_size(a) && !json_object_size(a) && !json_array_size(b) && !json_object_size(b);
    return are_empty || json_equal(a, b);
}

/// By their values, for an older recording lacks the words that later orders brought.
static bool orders_agree(const struct tick_cursor *const sides[2])
{
    struct json_writer texts[2] = {0};
    for (int i = 0; i < 2; i++) {
        bot_orders orders = WIRE_SALVAGE(bot_orders, json_object_get(sides[i]->tick, "orders"));
        wire_encode(&texts[i], &wire_bot_orders, WIRE_RECORDED, &orders);
    }
    bool agree = !texts[0].has_failed && texts[0].size == texts[1].size &&
                 memcmp(texts[0].text, texts[1].text, texts[0].size) == 0;
    json_writer_free(&texts[0]);
    json_writer_free(&texts[1]);
    return agree;
}

/// Reasons are not compared: they hold the very thresholds that were edited.
static const char *compare_executors(const struct tick_cursor *const sides[2], uint32_t unit)
{
    json_t *states[2];
    json_t *fired[2];
    for (int i = 0; i < 2; i++) {
        const json_t *executor = tick_cursor_executor(sides[i], unit);
        states[i] = decision_states(sides[i], unit);
        fired[i] = decision_fired(sides[i], unit, json_object_get(executor, "fired"));
    }
    bool moved_alike = agree_on(fired[0], fired[1], "from") && agree_on(fired[0], fired[1], "to");
    bool are_alike = agree_on(states[0], states[1], "name");
    for (int i = 0; i < 2; i++) {
        json_decref(states[i]);
        json_decref(fired[i]);
    }
    return !are_alike ? "states" : !moved_alike ? "transitions" : NULL;
}

/// The first unit that one side commands and the other does not, or not so; or 0.
static uint32_t find_odd_command(const struct tick_cursor *const sides[2])
{
    for (int i = 0; i < 2; i++) {
        FOR_EACH_ITEM(command, json_object_get(sides[i]->tick, "unit_commands")) {
            bool is_matched = false;
            FOR_EACH_ITEM(other, json_object_get(sides[!i]->tick, "unit_commands")) {
                is_matched |= json_equal(command, other);
            }
            if (!is_matched) {
                return WIRE_SALVAGE(bot_unit_command, command).unit.index;
            }
        }
    }
    return 0;
}

const char *find_difference(const struct tick_cursor *recorded, const struct tick_cursor *replayed,
                            uint32_t *unit)
{
    const struct tick_cursor *const sides[] = {recorded, replayed};
    const char *difference = compare_executors(sides, 0);
    *unit = 0;
    if (difference || !orders_agree(sides)) {
        return difference ? difference : "orders";
    }
    for (int i = 0; i < 2; i++) {
        const char *key;
        json_t *executor;
        json_object_foreach(json_object_get(sides[i]->tick, "minds"), key, executor) {
            bool is_new = i == 0 || !tick_cursor_executor(recorded, unit_of_key(key));
            if (is_new && (difference = compare_executors(sides, unit_of_key(key)))) {
                *unit = unit_of_key(key);
                return difference;
            }
        }
    }
    if (ticks_agree_on(recorded, replayed, "unit_commands")) {
        return NULL;
    }
    uint32_t odd = find_odd_command(sides);
    *unit = tick_cursor_executor(recorded, odd) && tick_cursor_executor(replayed, odd) ? odd : 0;
    return "orders";
}

static bot_status play(struct tick_cursor *recorded, const struct rerun_options *options,
                       struct player *player, struct rerun *rerun, bot_error *error)
{
    bool goes_on = true;
    while (goes_on && tick_cursor_next(recorded) && !tick_cursor_is_damaged(recorded)) {
        bot_status status = player_reload_for(player, recorded->time, error);
        status = status ? status : player_tick(player, error);
        if (status != BOT_OK) {
            return status;
        }
        rerun->ticks++;
        rerun->difference = find_difference(recorded, &rerun->replayed, &rerun->unit);
        goes_on = !rerun->difference && !field_flag(recorded->tick, "over") &&
                  (!options->until || recorded->time < *options->until);
    }
    if (tick_cursor_is_damaged(recorded)) {
        return bot_fail(error, BOT_ERROR_FORMAT,
                        "%s cannot be compared past the damage after %.10g s", recorded->path,
                        fsm_time_seconds(rerun->replayed.time));
    }
    return rerun->ticks ? BOT_OK
                        : bot_fail(error, BOT_ERROR_FORMAT, "%s has no tick that can be read",
                                   recorded->path);
}

struct line_receiver {
    struct tick_cursor *cursor;
    bool is_closed; ///< What the client does as it is destroyed is no part of the comparison.
};

static void take_line(const bot_line *line, void *user)
{
    const struct line_receiver *receiver = user;
    if (!receiver->is_closed) {
        tick_cursor_take(receiver->cursor, line);
    }
}

bot_status rerun_compare(struct tick_cursor *recorded, const struct rerun_options *options,
                         struct rerun *rerun, bot_error *error)
{
    *rerun = (struct rerun){.replayed.wants_weapons = true};
    recorded->wants_weapons = true;
    char url[PATH_MAX + sizeof "replay:"];
    snprintf(url, sizeof url, "replay:%s", recorded->path);
    struct line_receiver receiver = {&rerun->replayed};
    struct player_options setup = {options->bot, .client = options->client, options->reloads,
                                   options->reload_count};
    struct player player = {0};
    bot_status status =
        bot_recorder_open(&(bot_recorder_options){.line = take_line, .user = &receiver},
                          &setup.client.recorder, error);
    status = status ? status : player_open(&player, &setup, error);
    status = status ? status : bot_connect(url, NULL, &player.connector, error);
    status = status ? status : play(recorded, options, &player, rerun, error);
    receiver.is_closed = true;
    player_close(&player);
    bot_error failure;
    if (bot_recorder_close(setup.client.recorder, &failure) != BOT_OK && status == BOT_OK) {
        status = bot_fail(error, failure.status, "%s", failure.message);
    }
    rerun->is_partial = status != BOT_OK && !rerun->difference;
    return status;
}

json_t *rerun_json(const struct rerun *rerun, const struct tick_cursor *recorded)
{
    json_t *same = rerun->is_partial ? json_null() : json_boolean(!rerun->difference);
    json_t *outcome = json_pack("{so sI sf}", "same", same, "ticks", (json_int_t)rerun->ticks, "t",
                                fsm_time_seconds(recorded->time));
    if (rerun->difference) {
        json_object_update_new(outcome,
                               json_pack("{ss sI so? so?}", "difference", rerun->difference, "unit",
                                         (json_int_t)rerun->unit, "recorded",
                                         decision_at(recorded, rerun->unit), "now",
                                         decision_at(&rerun->replayed, rerun->unit)));
    }
    return outcome;
}

static void print_side(const char *title, const json_t *decision, FILE *out)
{
    fprintf(out, "\n%s\n", title);
    if (json_is_object(decision)) {
        decision_print(decision, "  ", out);
    } else {
        fputs("  The unit has no executor.\n", out);
    }
}

void rerun_print(const json_t *outcome, FILE *out)
{
    double ticks = field_number(outcome, "ticks");
    double seconds = field_number(outcome, "t");
    if (!json_object_get(outcome, "difference")) {
        fprintf(out, "No difference in %.0f ticks, up to %.10g s%s.\n", ticks, seconds,
                field_flag(outcome, "same") ? "" : ", but the rest could not be compared");
        return;
    }
    fprintf(out, "First difference at %.10g s, in tick %.0f: the %s", seconds, ticks,
            field_text(outcome, "difference"));
    if (field_number(outcome, "unit") != 0) {
        fprintf(out, " of unit %.0f", field_number(outcome, "unit"));
    }
    fputs(".\n", out);
    print_side("Recorded", json_object_get(outcome, "recorded"), out);
    print_side("Now", json_object_get(outcome, "now"), out);
}
