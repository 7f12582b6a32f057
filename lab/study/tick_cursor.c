// Moving through a recording tick by tick, filling in the keys that each tick leaves out.
#include "lab/study/tick_cursor.h"

#include "base/array.h"
#include "lab/common/json_fields.h"
#include "lab/common/json_scan.h"

#include <stdlib.h>
#include <string.h>

#define MAX_BACKLOG (16L * 1024 * 1024) // bytes

bot_status tick_cursor_open(struct tick_cursor *cursor, const char *path, bot_error *error)
{
    *cursor = (struct tick_cursor){.path = path};
    bot_status status = bot_recording_open(path, &cursor->recording, error);
    bot_line header;
    if (status == BOT_OK && bot_recording_next(cursor->recording, &header)) {
        tick_cursor_take(cursor, &header);
        bot_recording_skip_damage(cursor->recording);
    }
    return status;
}

void tick_cursor_close(struct tick_cursor *cursor)
{
    if (cursor->recording) {
        bot_recording_close(cursor->recording);
    }
    json_decref(cursor->header);
    json_decref(cursor->tick);
    json_decref(cursor->end);
    json_decref(cursor->weapons);
    json_decref(cursor->coming_weapons);
    for (int owner = 0; owner < OWNERS; owner++) {
        json_decref(cursor->machines[owner]);
        json_decref(cursor->coming[owner]);
    }
    *cursor = (struct tick_cursor){0};
}

static json_t *parse(struct tick_cursor *cursor, const bot_line *line)
{
    json_error_t fault;
    json_t *object = json_loadb(line->text, line->size, 0, &fault);
    if (!object && !cursor->damage.status) {
        bot_fail(&cursor->damage, BOT_ERROR_FORMAT, "%s is damaged after %g s: %s",
                 cursor->path ? cursor->path : "the recording", fsm_time_seconds(cursor->time),
                 fault.text);
    }
    cursor->is_lost |= !object;
    return object;
}

/// A machine's line comes before its first tick, so it waits until that is reached. So does a
/// level's.
static void install_machines(struct tick_cursor *cursor)
{
    if (cursor->coming_weapons) {
        json_decref(cursor->weapons);
        cursor->weapons = cursor->coming_weapons;
        cursor->coming_weapons = NULL;
    }
    for (int owner = 0; owner < OWNERS; owner++) {
        if (cursor->coming[owner]) {
            json_decref(cursor->machines[owner]);
            cursor->machines[owner] = cursor->coming[owner];
            cursor->machine_counts[owner]++;
            cursor->coming[owner] = NULL;
        }
    }
}

static void update_executors(json_t *executors, json_t *changes)
{
    const char *unit;
    json_t *executor;
    json_object_foreach(executors, unit, executor) {
        json_object_del(executor, "fired");
    }
    json_object_foreach(changes, unit, executor) {
        if (!json_is_object(executor)) {
            json_object_del(executors, unit);
        } else if (json_object_update(json_object_get(executors, unit), executor) != 0) {
            json_object_set(executors, unit, executor);
        }
    }
}

static void update_tick(json_t *tick, json_t *changes)
{
    static const char *const passing[] = {"events",        "sounds",  "heard",
                                          "missed_ticks",  "answers", "level",
                                          "unit_commands", "log",     "fired"};
    for (size_t i = 0; i < COUNT_OF(passing); i++) {
        json_object_del(tick, passing[i]);
    }
    update_executors(json_object_get(tick, "minds"), json_object_get(changes, "minds"));
    json_object_del(changes, "minds");
    json_object_update(tick, changes);
}

static void end_gap(struct tick_cursor *cursor, const bot_line *key_tick)
{
    bot_error *damage = &cursor->damage;
    if (cursor->is_lost && !cursor->is_damage_spanned) {
        cursor->is_damage_spanned = true;
        bot_fail(damage, damage->status, "%s; the ticks are lost until %.10g s", damage->message,
                 fsm_time_seconds(key_tick->time));
    }
    cursor->is_lost = false;
}

static bool take_tick(struct tick_cursor *cursor, const bot_line *line)
{
    json_t *changes = cursor->is_lost && !line->is_key ? NULL : parse(cursor, line);
    if (!changes) {
        return false;
    }
    cursor->follows_gap = line->follows_gap || cursor->is_lost;
    if (line->is_key || !cursor->tick) {
        json_decref(cursor->tick);
        cursor->tick = json_pack("{s{}}", "minds");
        end_gap(cursor, line);
    }
    install_machines(cursor);
    update_tick(cursor->tick, changes);
    cursor->time = line->time;
    json_decref(changes);
    return true;
}

bool tick_cursor_take(struct tick_cursor *cursor, const bot_line *line)
{
    if (line->kind == BOT_LINE_HEADER && !cursor->header) {
        cursor->header = parse(cursor, line);
    } else if (line->kind == BOT_LINE_END && !cursor->end) {
        cursor->end = json_loadb(line->text, line->size, 0, NULL);
    } else if (line->kind == BOT_LINE_MACHINE) {
        json_t *machine = parse(cursor, line);
        enum owner owner = field_is(machine, "of", "units") ? OF_UNITS : OF_BOT;
        json_decref(cursor->coming[owner]);
        cursor->coming[owner] = machine;
    } else if (line->kind == BOT_LINE_LEVEL && cursor->wants_weapons) {
        json_decref(cursor->coming_weapons);
        cursor->coming_weapons = scan_and_parse(line->text, "weapons");
    }
    return line->kind == BOT_LINE_TICK && take_tick(cursor, line);
}

static bool read_line(struct tick_cursor *cursor, bot_line *line)
{
    *line = cursor->ahead;
    cursor->ahead.text = NULL;
    return line->text || bot_recording_next(cursor->recording, line);
}

bool tick_cursor_next(struct tick_cursor *cursor)
{
    for (bot_line line; read_line(cursor, &line);) {
        if (tick_cursor_take(cursor, &line)) {
            return true;
        }
    }
    return false;
}

/// Ticks that have been passed and may yet be needed: each a bot_line and then its text.
struct backlog {
    char *bytes;
    size_t size;
};

static void take_backlog(struct tick_cursor *cursor, struct backlog *backlog)
{
    bot_line line;
    for (size_t at = 0; backlog->bytes && at < backlog->size; at += sizeof line + line.size) {
        memcpy(&line, backlog->bytes + at, sizeof line);
        line.text = backlog->bytes + at + sizeof line;
        take_tick(cursor, &line);
    }
    backlog->size = 0;
}

static void defer_tick(struct tick_cursor *cursor, struct backlog *backlog, const bot_line *line)
{
    backlog->size = line->is_key ? 0 : backlog->size;
    size_t size = backlog->size + sizeof *line + line->size;
    if (!backlog->bytes || size > MAX_BACKLOG) {
        take_backlog(cursor, backlog);
        take_tick(cursor, line);
        return;
    }
    memcpy(backlog->bytes + backlog->size, line, sizeof *line);
    memcpy(backlog->bytes + backlog->size + sizeof *line, line->text, line->size);
    backlog->size = size;
}

void tick_cursor_seek(struct tick_cursor *cursor, fsm_time time, tick_cursor_visitor *visit,
                      void *user)
{
    struct backlog backlog = {malloc(MAX_BACKLOG)}; // without it, a seek is only slower
    for (bot_line line; read_line(cursor, &line);) {
        if (line.kind == BOT_LINE_MACHINE) {
            take_backlog(cursor, &backlog);
        }
        if (line.kind != BOT_LINE_TICK) {
            tick_cursor_take(cursor, &line);
        } else if (line.time > time) {
            cursor->ahead = line;
            break;
        } else {
            install_machines(cursor);
            defer_tick(cursor, &backlog, &line);
            if (visit) {
                visit(cursor, &line, user);
            }
        }
    }
    take_backlog(cursor, &backlog);
    free(backlog.bytes);
}

bot_status tick_cursor_find(struct tick_cursor *cursor, fsm_time time, tick_cursor_visitor *visit,
                            void *user, bot_error *error)
{
    tick_cursor_seek(cursor, time, visit, user);
    if (!cursor->tick && cursor->ahead.text) {
        tick_cursor_seek(cursor, cursor->ahead.time, visit, user);
    }
    if (!cursor->tick && !tick_cursor_next(cursor)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "%s has no tick that can be read",
                        cursor->path);
    }
    bool is_before_gap = cursor->ahead.text && (cursor->ahead.follows_gap || cursor->is_lost);
    if (is_before_gap && time > cursor->time) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "%s has no tick at %.10g s; those after %.10g s were lost to damage",
                        cursor->path, fsm_time_seconds(time), fsm_time_seconds(cursor->time));
    }
    if (!cursor->ahead.text && time - cursor->time > FSM_SECONDS(1)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "%s has no tick at %.10g s; it ends at %.10g s",
                        cursor->path, fsm_time_seconds(time), fsm_time_seconds(cursor->time));
    }
    return BOT_OK;
}

bool tick_cursor_is_damaged(const struct tick_cursor *cursor)
{
    return cursor->damage.status || bot_recording_is_damaged(cursor->recording);
}

bot_status tick_cursor_flaw(struct tick_cursor *cursor, bot_error *flaw)
{
    if (!cursor->recording) {
        return BOT_OK;
    }
    for (bot_line line; read_line(cursor, &line);) {
        if (line.is_key) {
            end_gap(cursor, &line);
        }
    }
    const bot_error *damage = &cursor->damage;
    bot_status status = bot_recording_flaw(cursor->recording, flaw);
    return damage->status ? bot_fail(flaw, damage->status, "%s%s%s", damage->message,
                                     status ? "; " : "", status ? flaw->message : "")
                          : status;
}

json_t *tick_cursor_executor(const struct tick_cursor *cursor, uint32_t unit)
{
    char key[16];
    snprintf(key, sizeof key, "%u", unit);
    return unit ? json_object_get(json_object_get(cursor->tick, "minds"), key) : cursor->tick;
}

uint32_t unit_of_key(const char *key)
{
    char *end;
    unsigned long long index = strtoull(key, &end, 10);
    return *key < '1' || *key > '9' || *end || index > UINT32_MAX ? 0 : (uint32_t)index;
}
