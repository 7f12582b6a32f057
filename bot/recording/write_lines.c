// What goes into the `machine`, `level` and `tick` lines of a recording.
#include "bot/recording/write_lines.h"

#include "base/array.h"

#include <botwright/fsm/image.h>
#include <botwright/fsm/params.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void encode_floats(struct json_writer *out, const float *values, size_t count)
{
    json_write_open(out, '[');
    for (size_t i = 0; i < count; i++) {
        json_write_float(out, values[i]);
    }
    json_write_close(out, ']');
}

static void encode_point(struct json_writer *out, bot_vec point)
{
    encode_floats(out, (float[]){point.x, point.y, point.z}, 3);
}

// Machines

static void encode_state(struct json_writer *out, fsm_state_info state)
{
    static const char *const kinds[] = {"plain", "parallel", "final", "history", "deep_history"};
    json_write_open(out, '{');
    json_write_key(out, "name");
    json_write_text(out, state.name);
    json_write_key(out, "kind");
    json_write_text(out, kinds[state.kind]);
    json_write_key(out, "parent");
    json_write_int(out, state.parent.index);
    json_write_close(out, '}');
}

static void encode_transition(struct json_writer *out, const fsm_machine *machine,
                              fsm_transition_id id)
{
    fsm_transition_info transition = fsm_machine_transition(machine, id);
    char when[FSM_MESSAGE_SIZE];
    fsm_machine_reason(machine, id, when, sizeof when);
    json_write_open(out, '{');
    json_write_key(out, "from");
    json_write_int(out, transition.from.index);
    json_write_key(out, "to");
    json_write_open(out, '[');
    fsm_state_id target;
    for (uint32_t n = 0; (target = fsm_machine_target(machine, id, n)).index; n++) {
        json_write_int(out, target.index);
    }
    json_write_close(out, ']');
    json_write_key(out, "when");
    json_write_text(out, when);
    json_write_key(out, "edge");
    json_write_bool(out, transition.on_request);
    json_write_close(out, '}');
}

void encode_machine(struct json_writer *out, const char *of, const fsm_machine *machine)
{
    size_t size;
    const void *image = fsm_machine_image(machine, &size);
    json_write_key(out, "of");
    json_write_text(out, of);
    json_write_key(out, "image");
    json_write_base64(out, image, size);

    json_write_key(out, "parameters");
    json_write_open(out, '[');
    for (uint32_t id = 1; id <= fsm_machine_param_count(machine); id++) {
        json_write_text(out, fsm_machine_param(machine, id).name);
    }
    json_write_close(out, ']');

    static const char *const types[] = {
        [FSM_PARAM_FLOAT] = "float", [FSM_PARAM_BOOL] = "bool", [FSM_PARAM_TRIGGER] = "trigger"};
    json_write_key(out, "parameter_types");
    json_write_open(out, '[');
    for (uint32_t id = 1; id <= fsm_machine_param_count(machine); id++) {
        json_write_text(out, types[fsm_machine_param(machine, id).type]);
    }
    json_write_close(out, ']');

    json_write_key(out, "states");
    json_write_open(out, '[');
    for (uint32_t id = 1; id <= fsm_machine_state_count(machine); id++) {
        encode_state(out, fsm_machine_state(machine, (fsm_state_id){id}));
    }
    json_write_close(out, ']');

    json_write_key(out, "transitions");
    json_write_open(out, '[');
    for (uint32_t id = 1; id <= fsm_machine_transition_count(machine); id++) {
        encode_transition(out, machine, (fsm_transition_id){id});
    }
    json_write_close(out, ']');
}

// Levels

static bool is_floor(const bot_node *node)
{
    return node->has_floor && !node->harmful;
}

static bool continues_row(const bot_node *node, bot_vec min, bot_vec max)
{
    return is_floor(node) && node->min.x == max.x && node->min.y == min.y && node->max.y == max.y &&
           node->min.z == min.z;
}

static void encode_box(struct json_writer *out, bot_vec min, bot_vec max)
{
    encode_floats(out, (float[]){min.x, min.y, max.x, max.y, min.z}, 5);
}

static void encode_outline(struct json_writer *out, const bot_level *level)
{
    json_write_open(out, '[');
    if (level->mode == BOT_MODE_STRATEGY) {
        encode_box(out, level->min, level->max);
    }
    for (size_t i = 1; i < level->node_count; i++) {
        if (!is_floor(&level->nodes[i])) {
            continue;
        }
        bot_vec min = level->nodes[i].min;
        bot_vec max = level->nodes[i].max;
        while (i + 1 < level->node_count && continues_row(&level->nodes[i + 1], min, max)) {
            max = level->nodes[++i].max;
        }
        encode_box(out, min, max);
    }
    json_write_close(out, ']');
}

void encode_level(struct json_writer *out, const bot_level *level)
{
    wire_encode_fields(out, &wire_level_rules, WIRE_RECORDED, level);
    wire_encode_fields(out, &wire_level_graph, WIRE_RECORDED, level);
    json_write_key(out, "locate");
    json_write_bool(out, level->locate);
    json_write_key(out, "trace");
    json_write_bool(out, level->trace);
    json_write_key(out, "outline");
    encode_outline(out, level);
}

// Executors: where each stands, and why

static void note_candidate(struct json_writer *out, const fsm_trace *trace)
{
    char words[FSM_MESSAGE_SIZE];
    fsm_trace_explain(trace, words, sizeof words);
    json_write_open(out, '[');
    json_write_int(out, trace->transition.index);
    json_write_text(out, fsm_verdict_name(trace->verdict));
    json_write_text(out, words);
    json_write_close(out, ']');
}

static struct choice *find_choice(const struct executor_notes *notes, fsm_transition_id transition)
{
    for (size_t i = 0; i < notes->choice_count; i++) {
        if (notes->choices[i].transition.index == transition.index) {
            return &notes->choices[i];
        }
    }
    return NULL;
}

static void note_choice(struct executor_notes *notes, const fsm_trace *trace)
{
    struct choice *choice = find_choice(notes, trace->transition);
    if (choice) {
        choice->is_renewed = true;
    } else if (ARRAY_RESERVE(notes->choices, notes->choice_room, notes->choice_count + 1)) {
        choice = &notes->choices[notes->choice_count++];
        *choice = (struct choice){trace->transition, true};
        fsm_trace_explain_holding(trace, choice->words, sizeof choice->words);
    } else {
        notes->fired.has_failed = true;
    }
}

static void forget_stale_choices(struct executor_notes *notes)
{
    size_t kept = 0;
    for (size_t i = 0; i < notes->choice_count; i++) {
        if (notes->choices[i].is_renewed) {
            notes->choices[kept] = notes->choices[i];
            notes->choices[kept++].is_renewed = false;
        }
    }
    notes->choice_count = kept;
}

static void note_transition(struct executor_notes *notes, const fsm_trace *trace)
{
    struct json_writer *out = &notes->fired;
    char reason[FSM_MESSAGE_SIZE];
    if (trace->request.request.index) {
        fsm_request_describe(trace->exec, &trace->request, reason, sizeof reason);
    } else if (trace->forced) {
        snprintf(reason, sizeof reason, "forced");
    } else {
        fsm_machine_reason(fsm_exec_machine(trace->exec), trace->transition, reason, sizeof reason);
    }
    json_write_open(out, '{');
    json_write_key(out, "transition");
    json_write_int(out, trace->transition.index);
    json_write_key(out, "from");
    json_write_int(out, trace->state.index);
    json_write_key(out, "to");
    json_write_int(out, trace->target.index);
    json_write_key(out, "reason");
    json_write_text(out, reason);
    struct choice *choice = find_choice(notes, trace->transition);
    if (choice && *choice->words && !trace->forced) {
        json_write_key(out, "words");
        json_write_text(out, choice->words);
    }
    if (choice) {
        *choice = notes->choices[--notes->choice_count];
    }
    json_write_close(out, '}');
}

static void note_trace(const fsm_trace *trace, void *user)
{
    struct executor_notes *notes = user;
    if (trace->kind == FSM_TRACE_CANDIDATE) {
        note_candidate(&notes->candidates, trace);
        if (trace->verdict == FSM_VERDICT_CHOSEN) {
            note_choice(notes, trace);
        }
    } else if (trace->kind == FSM_TRACE_TRANSITION) {
        note_transition(notes, trace);
    } else {
        // Their numbers were another machine's.
        notes->candidates.size = notes->fired.size = notes->choice_count = 0;
    }
}

void executor_notes_watch(struct executor_notes *notes, fsm_exec *exec)
{
    notes->observer = (fsm_observer){note_trace, notes,
                                     FSM_TRACE_CANDIDATE | FSM_TRACE_TRANSITION | FSM_TRACE_RELOAD};
    fsm_exec_add_observer(exec, &notes->observer);
}

void executor_notes_free(struct executor_notes *notes)
{
    json_writer_free(&notes->candidates);
    json_writer_free(&notes->fired);
    json_writer_free(&notes->states);
    json_writer_free(&notes->entered);
    json_writer_free(&notes->values);
    json_writer_free(&notes->why);
    json_writer_free(&notes->requests);
    free(notes->choices);
}

static size_t write_states(struct json_writer *line, const fsm_exec *exec)
{
    size_t mark = json_write_key(line, "states");
    json_write_open(line, '[');
    for (fsm_state_id state = {0}; (state = fsm_exec_next_active(exec, state)).index;) {
        json_write_open(line, '[');
        json_write_int(line, state.index);
        json_write_text(line, fsm_phase_name(fsm_exec_phase(exec, state)));
        json_write_close(line, ']');
    }
    json_write_close(line, ']');
    return mark;
}

static size_t write_entries(struct json_writer *line, const fsm_exec *exec)
{
    size_t mark = json_write_key(line, "entered");
    json_write_open(line, '[');
    for (fsm_state_id state = {0}; (state = fsm_exec_next_active(exec, state)).index;) {
        json_write_time(line, fsm_exec_now(exec) - fsm_exec_time_in_state(exec, state));
    }
    json_write_close(line, ']');
    return mark;
}

static size_t write_values(struct json_writer *line, const fsm_exec *exec)
{
    const fsm_machine *machine = fsm_exec_machine(exec);
    size_t mark = json_write_key(line, "values");
    json_write_open(line, '[');
    for (uint32_t id = 1; id <= fsm_machine_param_count(machine); id++) {
        if (fsm_machine_param(machine, id).type == FSM_PARAM_FLOAT) {
            json_write_float(line, fsm_exec_float(exec, (fsm_float_id){id}));
        } else {
            json_write_int(line, fsm_exec_bool(exec, (fsm_bool_id){id}));
        }
    }
    json_write_close(line, ']');
    return mark;
}

static size_t write_requests(struct json_writer *line, const fsm_exec *exec)
{
    size_t mark = json_write_key(line, "requests");
    json_write_open(line, '[');
    fsm_request_report report;
    for (uint32_t n = 0; fsm_exec_request_report(exec, n, &report); n++) {
        char words[FSM_MESSAGE_SIZE];
        fsm_request_describe(exec, &report, words, sizeof words);
        json_write_text(line, words);
    }
    json_write_close(line, ']');
    return mark;
}

/// Writes the keys that have changed, or with `is_key` all, and begins the next tick's notes.
static void write_executor(struct executor_notes *notes, const fsm_exec *exec, bool is_key,
                           struct json_writer *line)
{
    if (is_key) {
        notes->states.size = notes->entered.size = notes->values.size = 0;
        notes->why.size = notes->requests.size = 0;
    }
    json_drop_if_same(line, write_states(line, exec), &notes->states);
    json_drop_if_same(line, write_entries(line, exec), &notes->entered);
    json_drop_if_same(line, write_values(line, exec), &notes->values);
    json_drop_if_same(line, json_write_gathered(line, "why", &notes->candidates), &notes->why);
    json_drop_if_same(line, write_requests(line, exec), &notes->requests);
    json_drop_if_empty(line, json_write_gathered(line, "fired", &notes->fired));
    forget_stale_choices(notes);
}

// Ticks

void tick_begin(struct tick_writer *writer, bool is_key)
{
    writer->is_key = is_key;
    for (size_t key = 0; is_key && key < STANDING_KEYS; key++) {
        writer->standing[key].size = 0;
    }
}

/// Whether a standing list is sure to be left out, which is far quicker to tell than to write it.
static bool is_as_written(struct tick_writer *writer, size_t key, const struct wire_layout *layout,
                          enum wire_form form, const void *records, size_t count)
{
    struct list_copy *copy = &writer->copies[key];
    size_t size = count * layout->size;
    if (writer->standing[key].size && size == copy->size &&
        wire_lists_match(layout, form, copy->bytes, records, count)) {
        return true;
    }
    bool has_room = ARRAY_RESERVE(copy->bytes, copy->room, size);
    copy->size = has_room ? size : SIZE_MAX; // which no list has
    if (has_room && size) {
        memcpy(copy->bytes, records, size);
    }
    return false;
}

static void write_standing_field(struct tick_writer *writer, size_t key,
                                 const bot_observation *observation)
{
    const struct wire_field *field = &wire_observation_standing.fields[key];
    const char *record = (const char *)observation;
    if (field->type == WIRE_LIST &&
        is_as_written(writer, key, field->layout, WIRE_RECORDED,
                      *(const void *const *)(record + field->offset),
                      *(const size_t *)(record + field->count_offset))) {
        return;
    }
    size_t mark = wire_encode_field(&writer->line, field, WIRE_RECORDED, observation);
    json_drop_if_same(&writer->line, mark, &writer->standing[key]);
}

void tick_write_observation(struct tick_writer *writer, const bot_observation *observation,
                            const bot_level *changed_level)
{
    struct json_writer *line = &writer->line;
    json_write_key(line, "t");
    json_write_time(line, observation->time);
    if (writer->is_key) {
        json_write_key(line, "key");
        json_write_bool(line, true);
    }
    for (size_t key = 0; key < WIRE_STANDING_FIELDS; key++) {
        write_standing_field(writer, key, observation);
    }
    bot_observation passing = *observation;
    passing.events = passing.event_count ? passing.events : NULL; // so that no "[]" is written
    passing.sounds = passing.sound_count ? passing.sounds : NULL;
    wire_encode_fields(line, &wire_observation_passing, WIRE_RECORDED, &passing);
    if (changed_level) {
        json_write_key(line, "level");
        wire_encode(line, &wire_level_rules, WIRE_RECORDED, changed_level);
    }
}

void tick_note_log(struct tick_writer *writer, const bot_log_line *line)
{
    struct json_writer *log = &writer->log;
    json_write_open(log, '{');
    json_write_key(log, "level");
    json_write_text(log, bot_log_level_name(line->level));
    json_write_key(log, "state");
    json_write_text(log, line->state);
    json_write_key(log, "text");
    json_write_text(log, line->text);
    if (line->unit.index) {
        json_write_key(log, "unit");
        json_write_open(log, '[');
        json_write_int(log, line->unit.index);
        json_write_int(log, line->unit.generation);
        json_write_close(log, ']');
    }
    json_write_close(log, '}');
}

void tick_note_leaving(struct tick_writer *writer, bot_id unit)
{
    bool ok = ARRAY_RESERVE(writer->gone, writer->gone_room, writer->gone_count + 1);
    if (ok) {
        writer->gone[writer->gone_count++] = unit.index;
    }
    writer->own.has_failed |= !ok;
}

static void write_answers(struct tick_writer *writer)
{
    struct json_writer *line = &writer->line;
    size_t mark = json_write_key(line, "answers");
    json_write_open(line, '{');
    json_drop_if_empty(line, json_write_gathered(line, "locate", &writer->located));
    json_drop_if_empty(line, json_write_gathered(line, "trace", &writer->traced));
    json_write_close(line, '}');
    json_drop_if_empty(line, mark);
}

// Standing lists. Each of these writes the values of one.

static void list_known_players(struct json_writer *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->player_count; i++) {
        bot_player player = view->players[i];
        player.seen_at = player.visible ? 0 : player.seen_at;
        wire_encode(line, &wire_bot_player, WIRE_REMEMBERED, &player);
    }
}

/// What ears tell is far coarser than this, and short numbers keep a recording small.
static bot_vec rounded(bot_vec point, float scale)
{
    return (bot_vec){roundf(point.x * scale) / scale, roundf(point.y * scale) / scale,
                     roundf(point.z * scale) / scale};
}

static void list_heard_players(struct json_writer *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->heard_count; i++) {
        bot_heard_player player = view->heard[i];
        player.position = rounded(player.position, 1);
        player.uncertainty = ceilf(player.uncertainty);
        wire_encode(line, &wire_bot_heard_player, WIRE_REMEMBERED, &player);
    }
}

static void list_known_items(struct json_writer *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->item_count; i++) {
        wire_encode(line, &wire_bot_item, WIRE_REMEMBERED, &view->items[i]);
    }
}

static void list_items_in_sight(struct json_writer *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->item_count; i++) {
        if (view->items[i].visible) {
            json_write_int(line, (int64_t)i);
        }
    }
}

static void list_items_gone(struct json_writer *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->item_count; i++) {
        if (!view->items[i].available) {
            json_write_int(line, (int64_t)i);
        }
    }
}

struct item_timer {
    uint32_t item;
    bool is_timed;
    fsm_time back_from, back_at;
};

#define WIRE_STRUCT struct item_timer
static const struct wire_layout timer_layout =
    WIRE_LAYOUT({WIRE_REMEMBERED, WIRE_MEMBER(WIRE_UINT, item)},
                {WIRE_REMEMBERED, WIRE_MEMBER(WIRE_BOOL, is_timed)},
                {WIRE_REMEMBERED, WIRE_MEMBER(WIRE_TIME, back_from)},
                {WIRE_REMEMBERED, WIRE_MEMBER(WIRE_TIME, back_at)});

/// A `back_from` that has come is left out, since it moves on in each tick that the place is seen.
static void list_item_timers(struct json_writer *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (uint32_t i = 0; i < view->item_count; i++) {
        const bot_item *item = &view->items[i];
        fsm_time from = item->is_timed || item->back_from <= view->time ? 0 : item->back_from;
        if (!item->available) {
            wire_encode(line, &timer_layout, WIRE_REMEMBERED,
                        &(struct item_timer){i, item->is_timed, from, item->back_at});
        }
    }
}

static void list_known_projectiles(struct json_writer *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->projectile_count; i++) {
        wire_encode(line, &wire_bot_projectile, WIRE_REMEMBERED, &view->projectiles[i]);
    }
}

static void list_known_flags(struct json_writer *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->flag_count; i++) {
        if (view->flags[i].located) {
            wire_encode(line, &wire_bot_flag, WIRE_REMEMBERED, &view->flags[i]);
        }
    }
}

static void list_units_in_sight(struct json_writer *line, const struct agent *agent)
{
    const bot_view *view = agent->public.view;
    for (size_t i = 0; i < view->unit_count; i++) {
        json_write_int(line, view->units[i].id.index);
    }
}

static void list_path(struct json_writer *line, const struct agent *agent)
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

static bool is_memory_as_written(struct tick_writer *writer, enum standing_key key,
                                 const bot_view *view)
{
    switch (key) {
    case KEY_KNOWN_PLAYERS:
        return is_as_written(writer, key, &wire_bot_player, WIRE_REMEMBERED, view->players,
                             view->player_count);
    case KEY_HEARD_PLAYERS:
        return is_as_written(writer, key, &wire_bot_heard_player, WIRE_REMEMBERED, view->heard,
                             view->heard_count);
    case KEY_KNOWN_ITEMS:
        return is_as_written(writer, key, &wire_bot_item, WIRE_REMEMBERED, view->items,
                             view->item_count);
    default:
        return false;
    }
}

static void write_lists(struct tick_writer *writer, const struct agent *agent, bool has_decided)
{
    static const struct {
        const char *name;
        enum standing_key key;
        void (*list)(struct json_writer *line, const struct agent *agent);
    } lists[] = {
        {"known_players", KEY_KNOWN_PLAYERS, list_known_players},
        {"heard_players", KEY_HEARD_PLAYERS, list_heard_players},
        {"known_items", KEY_KNOWN_ITEMS, list_known_items},
        {"items_in_sight", KEY_ITEMS_IN_SIGHT, list_items_in_sight},
        {"items_gone", KEY_ITEMS_GONE, list_items_gone},
        {"item_timers", KEY_ITEM_TIMERS, list_item_timers},
        {"known_projectiles", KEY_KNOWN_PROJECTILES, list_known_projectiles},
        {"known_flags", KEY_KNOWN_FLAGS, list_known_flags},
        {"units_in_sight", KEY_UNITS_IN_SIGHT, list_units_in_sight},
        {"path", KEY_PATH, list_path},
    };
    struct json_writer *line = &writer->own;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (is_memory_as_written(writer, lists[i].key, agent->public.view)) {
            continue;
        }
        size_t mark = json_write_key(line, lists[i].name);
        json_write_open(line, '[');
        // A tick with no decision is written late, when the path's level may be gone.
        if (has_decided || lists[i].key != KEY_PATH) {
            lists[i].list(line, agent);
        }
        json_write_close(line, ']');
        json_drop_if_same(line, mark, &writer->standing[lists[i].key]);
    }
}

static void write_heard(struct json_writer *line, const bot_view *view)
{
    size_t mark = json_write_key(line, "heard");
    json_write_open(line, '[');
    for (size_t i = 0; i < view->sound_count; i++) {
        bot_sound sound = view->sounds[i];
        sound.position = rounded(sound.position, 1);
        sound.direction = rounded(sound.direction, 100);
        sound.distance = roundf(sound.distance);
        sound.uncertainty = ceilf(sound.uncertainty);
        wire_encode(line, &wire_bot_sound, WIRE_REMEMBERED, &sound);
    }
    json_write_close(line, ']');
    json_drop_if_empty(line, mark);
}

static size_t write_owners(struct json_writer *line, const bot_agent *me)
{
    size_t mark = json_write_key(line, "owners");
    json_write_open(line, '{');
    for (bot_order_kind kind = 0; kind < BOT_ORDER_KINDS; kind++) {
        fsm_state_id owner = bot_order_owner(me, kind);
        if (owner.index) {
            json_write_key(line, bot_order_name(kind));
            json_write_int(line, owner.index);
        }
    }
    json_write_close(line, '}');
    return mark;
}

static void write_orders(struct tick_writer *writer, const struct agent *agent)
{
    struct json_writer *line = &writer->own;
    bot_orders orders = bot_orders_in_force(&agent->public);
    size_t mark = json_write_key(line, "orders");
    wire_encode(line, &wire_bot_orders, WIRE_RECORDED, &orders);
    json_drop_if_same(line, mark, &writer->standing[KEY_ORDERS]);
    json_drop_if_same(line, write_owners(line, &agent->public), &writer->standing[KEY_OWNERS]);
}

static void write_command(struct tick_writer *writer, const bot_command *command)
{
    struct json_writer *line = &writer->line;
    size_t mark = json_write_key(line, "command");
    wire_encode(line, &wire_bot_command, WIRE_RECORDED, command);
    json_drop_if_same(line, mark, &writer->standing[KEY_COMMAND]);

    mark = json_write_key(line, "unit_commands");
    wire_encode_list(line, &wire_bot_unit_command, WIRE_RECORDED, command->units,
                     command->unit_count);
    json_drop_if_empty(line, mark);
}

// Units

static size_t write_index(struct json_writer *line, uint32_t index)
{
    char key[sizeof "4294967295"];
    snprintf(key, sizeof key, "%u", index);
    return json_write_key(line, key);
}

static bool is_listed(const struct agent_list *list, uint32_t index)
{
    for (size_t i = 0; i < list->count; i++) {
        if (executor_of(list->units[i])->last_seen.id.index == index) {
            return true;
        }
    }
    return false;
}

static void write_unit_executors(struct tick_writer *writer, const struct agent_list *list)
{
    struct json_writer *line = &writer->own;
    size_t all = json_write_key(line, "minds");
    json_write_open(line, '{');
    for (size_t i = 0; i < writer->gone_count; i++) {
        if (!is_listed(list, writer->gone[i])) {
            write_index(line, writer->gone[i]);
            json_write_null(line);
        }
    }
    writer->gone_count = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct unit_executor *executor = executor_of(list->units[i]);
        if (executor->notes) {
            size_t one = write_index(line, executor->last_seen.id.index);
            json_write_open(line, '{');
            write_executor(executor->notes, executor->public.exec, writer->is_key, line);
            json_write_close(line, '}');
            json_drop_if_empty(line, one);
        }
    }
    json_write_close(line, '}');
    json_drop_if_empty(line, all);
}

void tick_write_bots_side(struct tick_writer *writer, const struct agent *agent, bool has_decided)
{
    struct json_writer *own = &writer->own;
    write_heard(own, agent->public.view);
    write_lists(writer, agent, has_decided);
    if (!agent->public.exec) {
        return;
    }
    write_orders(writer, agent);
    json_drop_if_empty(own, json_write_gathered(own, "log", &writer->log));
    write_executor(&writer->notes, agent->public.exec, writer->is_key, own);
    write_unit_executors(writer, &agent->unit_executors.list);
}

void tick_finish(struct tick_writer *writer, const bot_command *command)
{
    write_answers(writer);
    write_command(writer, command ? command : &(bot_command){0});
}

void tick_writer_free(struct tick_writer *writer)
{
    for (size_t key = 0; key < STANDING_KEYS; key++) {
        json_writer_free(&writer->standing[key]);
        free(writer->copies[key].bytes);
    }
    json_writer_free(&writer->line);
    json_writer_free(&writer->own);
    json_writer_free(&writer->located);
    json_writer_free(&writer->traced);
    json_writer_free(&writer->log);
    executor_notes_free(&writer->notes);
    free(writer->gone);
}
