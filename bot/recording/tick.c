#include "bot/recording/tick.h"

#include "base/array.h"
#include "bot/recording/encode.h"

#include <stdio.h>

void tick_begin(struct tick_writer *writer, const bot_observation *observation,
                const bot_level *changed_level, bool is_key)
{
    struct sheet *line = &writer->line;
    writer->is_key = is_key;
    sheet_key(line, "t");
    sheet_time(line, observation->time);
    if (is_key) {
        sheet_key(line, "key");
        sheet_bool(line, true);
        for (size_t key = 0; key < STANDING_KEYS; key++) {
            writer->standing[key].size = 0;
        }
    }
    for (size_t key = 0; key < OBSERVATION_SLOTS; key++) {
        size_t mark = encode_slot(line, &observation_layout.slots[key], observation);
        sheet_drop_if_same(line, mark, &writer->standing[key]);
    }
    for (const struct slot *slot = passing_layout.slots; slot->name; slot++) {
        encode_slot_if_any(line, slot, observation);
    }
    if (changed_level) {
        sheet_key(line, "level");
        encode_record(line, &level_layout, changed_level);
    }
}

void tick_note_log(struct tick_writer *writer, const bot_log_line *line)
{
    struct sheet *log = &writer->log;
    sheet_open(log, '{');
    sheet_key(log, "level");
    sheet_text(log, bot_log_level_name(line->level));
    sheet_key(log, "state");
    sheet_text(log, line->state);
    sheet_key(log, "text");
    sheet_text(log, line->text);
    if (line->unit.index) {
        sheet_key(log, "unit");
        sheet_open(log, '[');
        sheet_int(log, line->unit.index);
        sheet_int(log, line->unit.generation);
        sheet_close(log, ']');
    }
    sheet_close(log, '}');
}

void tick_note_leaving(struct tick_writer *writer, bot_id unit)
{
    bool ok = ARRAY_RESERVE(writer->gone, writer->gone_room, writer->gone_count + 1);
    if (ok) {
        writer->gone[writer->gone_count++] = unit.index;
    }
    writer->line.is_spoilt |= !ok;
}

static void write_answers(struct tick_writer *writer)
{
    struct sheet *line = &writer->line;
    size_t mark = sheet_key(line, "answers");
    sheet_open(line, '{');
    sheet_drop_if_empty(line, sheet_move_list(line, "locate", &writer->located));
    sheet_drop_if_empty(line, sheet_move_list(line, "trace", &writer->traced));
    sheet_close(line, '}');
    sheet_drop_if_empty(line, mark);
}

// Standing lists. Each of these writes the values of one.

static void list_known_players(struct sheet *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->player_count; i++) {
        bot_player player = view->players[i];
        player.seen_at = player.visible ? 0 : player.seen_at;
        encode_record(line, &known_player_layout, &player);
    }
}

static void list_known_items(struct sheet *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->item_count; i++) {
        encode_record(line, &known_item_layout, &view->items[i]);
    }
}

static void list_items_in_sight(struct sheet *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->item_count; i++) {
        if (view->items[i].visible) {
            sheet_int(line, (int64_t)i);
        }
    }
}

static void list_items_gone(struct sheet *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->item_count; i++) {
        if (!view->items[i].available) {
            sheet_int(line, (int64_t)i);
        }
    }
}

static void list_known_projectiles(struct sheet *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->projectile_count; i++) {
        encode_record(line, &known_projectile_layout, &view->projectiles[i]);
    }
}

static void list_units_in_sight(struct sheet *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->unit_count; i++) {
        sheet_int(line, view->units[i].id.index);
    }
}

static void list_path(struct sheet *line, const struct agent *agent)
{
    const struct navigator *navigator = &agent->navigator;
    if (navigator->status != BOT_NAV_MOVING && navigator->status != BOT_NAV_STUCK) {
        return;
    }
    for (size_t i = navigator->next; navigator->path_node && i < navigator->length; i++) {
        encode_point(line, navigator->router.level->links[navigator->path[i]].end);
    }
    encode_point(line, navigator->goal);
}

static void write_lists(struct tick_writer *writer, const struct agent *agent, bool has_decided)
{
    static const struct {
        const char *name;
        enum standing_key key;
        void (*list)(struct sheet *line, const struct agent *agent);
    } lists[] = {
        {"known_players", KEY_KNOWN_PLAYERS, list_known_players},
        {"known_items", KEY_KNOWN_ITEMS, list_known_items},
        {"items_in_sight", KEY_ITEMS_IN_SIGHT, list_items_in_sight},
        {"items_gone", KEY_ITEMS_GONE, list_items_gone},
        {"known_projectiles", KEY_KNOWN_PROJECTILES, list_known_projectiles},
        {"units_in_sight", KEY_UNITS_IN_SIGHT, list_units_in_sight},
        {"path", KEY_PATH, list_path},
    };
    struct sheet *line = &writer->line;
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        size_t mark = sheet_key(line, lists[i].name);
        sheet_open(line, '[');
        // A tick with no decision is written late, when the path's level may be gone.
        if (has_decided || lists[i].key != KEY_PATH) {
            lists[i].list(line, agent);
        }
        sheet_close(line, ']');
        sheet_drop_if_same(line, mark, &writer->standing[lists[i].key]);
    }
}

static void write_orders(struct tick_writer *writer, const struct agent *agent,
                         const bot_command *command)
{
    struct sheet *line = &writer->line;
    bot_orders orders = bot_orders_in_force(&agent->public);
    size_t mark = sheet_key(line, "orders");
    encode_record(line, &orders_layout, &orders);
    sheet_drop_if_same(line, mark, &writer->standing[KEY_ORDERS]);

    mark = sheet_key(line, "command");
    encode_record(line, &command_layout, command);
    sheet_drop_if_same(line, mark, &writer->standing[KEY_COMMAND]);

    mark = sheet_key(line, "unit_commands");
    encode_list(line, &unit_command_layout, command->units, command->unit_count);
    sheet_drop_if_empty(line, mark);
}

// Units

static size_t write_index(struct sheet *line, uint32_t index)
{
    char key[sizeof "4294967295"];
    snprintf(key, sizeof key, "%u", index);
    return sheet_key(line, key);
}

static bool is_on_roll(const struct agent_list *roll, uint32_t index)
{
    for (size_t i = 0; i < roll->count; i++) {
        if (executor_of(roll->units[i])->last_seen.id.index == index) {
            return true;
        }
    }
    return false;
}

static void write_minds(struct tick_writer *writer, const struct agent_list *roll)
{
    struct sheet *line = &writer->line;
    size_t all = sheet_key(line, "minds");
    sheet_open(line, '{');
    for (size_t i = 0; i < writer->gone_count; i++) {
        if (!is_on_roll(roll, writer->gone[i])) {
            write_index(line, writer->gone[i]);
            sheet_null(line);
        }
    }
    writer->gone_count = 0;
    for (size_t i = 0; i < roll->count; i++) {
        const struct unit_executor *member = executor_of(roll->units[i]);
        if (member->mind) {
            size_t one = write_index(line, member->last_seen.id.index);
            sheet_open(line, '{');
            mind_write(member->mind, member->public.exec, writer->is_key, line);
            sheet_close(line, '}');
            sheet_drop_if_empty(line, one);
        }
    }
    sheet_close(line, '}');
    sheet_drop_if_empty(line, all);
}

void tick_finish(struct tick_writer *writer, const struct agent *agent, const bot_command *command)
{
    struct sheet *line = &writer->line;
    write_answers(writer);
    write_lists(writer, agent, command);
    write_orders(writer, agent, command ? command : &(bot_command){0});
    sheet_drop_if_empty(line, sheet_move_list(line, "log", &writer->log));
    mind_write(&writer->mind, agent->public.exec, writer->is_key, line);
    write_minds(writer, &agent->unit_executors.list);
}

void tick_writer_free(struct tick_writer *writer)
{
    for (size_t key = 0; key < STANDING_KEYS; key++) {
        sheet_free(&writer->standing[key]);
    }
    sheet_free(&writer->line);
    sheet_free(&writer->located);
    sheet_free(&writer->traced);
    sheet_free(&writer->log);
    mind_free(&writer->mind);
    free(writer->gone);
}
