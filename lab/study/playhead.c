#include "lab/study/playhead.h"

#include "lab/common/json_fields.h"

#include <stdlib.h>
#include <string.h>

#define MAX_BACKLOG (16L * 1024 * 1024) // bytes

bot_status playhead_open(struct playhead *playhead, const char *path, bot_error *error)
{
    *playhead = (struct playhead){.path = path};
    bot_status status = bot_recording_open(path, &playhead->recording, error);
    bot_line header;
    if (status == BOT_OK && bot_recording_next(playhead->recording, &header)) {
        playhead_take(playhead, &header);
        bot_recording_skip_damage(playhead->recording);
    }
    return status;
}

void playhead_close(struct playhead *playhead)
{
    if (playhead->recording) {
        bot_recording_close(playhead->recording);
    }
    json_decref(playhead->header);
    json_decref(playhead->tick);
    json_decref(playhead->end);
    for (int owner = 0; owner < OWNERS; owner++) {
        json_decref(playhead->machines[owner]);
        json_decref(playhead->coming[owner]);
    }
    *playhead = (struct playhead){0};
}

static json_t *parse(struct playhead *playhead, const bot_line *line)
{
    json_error_t fault;
    json_t *object = json_loadb(line->text, line->size, 0, &fault);
    if (!object && !playhead->damage.status) {
        bot_fail(&playhead->damage, BOT_ERROR_FORMAT, "%s is damaged after %g s: %s",
                 playhead->path ? playhead->path : "the recording",
                 fsm_time_seconds(playhead->time), fault.text);
    }
    playhead->is_lost |= !object;
    return object;
}

/// A machine's line comes before its first tick, so it waits until that is reached.
static void install_machines(struct playhead *playhead)
{
    for (int owner = 0; owner < OWNERS; owner++) {
        if (playhead->coming[owner]) {
            json_decref(playhead->machines[owner]);
            playhead->machines[owner] = playhead->coming[owner];
            playhead->machine_counts[owner]++;
            playhead->coming[owner] = NULL;
        }
    }
}

static void update_minds(json_t *minds, json_t *changes)
{
    const char *unit;
    json_t *mind;
    json_object_foreach(minds, unit, mind) {
        json_object_del(mind, "fired");
    }
    json_object_foreach(changes, unit, mind) {
        if (!json_is_object(mind)) {
            json_object_del(minds, unit);
        } else if (json_object_update(json_object_get(minds, unit), mind) != 0) {
            json_object_set(minds, unit, mind);
        }
    }
}

static void update_tick(json_t *tick, json_t *changes)
{
    static const char *const passing[] = {"events",        "missed_ticks", "answers", "level",
                                          "unit_commands", "log",          "fired"};
    for (size_t i = 0; i < sizeof passing / sizeof *passing; i++) {
        json_object_del(tick, passing[i]);
    }
    update_minds(json_object_get(tick, "minds"), json_object_get(changes, "minds"));
    json_object_del(changes, "minds");
    json_object_update(tick, changes);
}

static void end_gap(struct playhead *playhead, const bot_line *key_tick)
{
    bot_error *damage = &playhead->damage;
    if (playhead->is_lost && !playhead->is_damage_spanned) {
        playhead->is_damage_spanned = true;
        bot_fail(damage, damage->status, "%s; the ticks are lost until %.10g s", damage->message,
                 fsm_time_seconds(key_tick->time));
    }
    playhead->is_lost = false;
}

static bool take_tick(struct playhead *playhead, const bot_line *line)
{
    json_t *changes = playhead->is_lost && !line->is_key ? NULL : parse(playhead, line);
    if (!changes) {
        return false;
    }
    playhead->follows_gap = line->follows_gap || playhead->is_lost;
    if (line->is_key || !playhead->tick) {
        json_decref(playhead->tick);
        playhead->tick = json_pack("{s{}}", "minds");
        end_gap(playhead, line);
    }
    install_machines(playhead);
    update_tick(playhead->tick, changes);
    playhead->time = line->time;
    json_decref(changes);
    return true;
}

bool playhead_take(struct playhead *playhead, const bot_line *line)
{
    if (line->kind == BOT_LINE_HEADER && !playhead->header) {
        playhead->header = parse(playhead, line);
    } else if (line->kind == BOT_LINE_END && !playhead->end) {
        playhead->end = json_loadb(line->text, line->size, 0, NULL);
    } else if (line->kind == BOT_LINE_MACHINE) {
        json_t *machine = parse(playhead, line);
        enum owner owner = field_is(machine, "of", "units") ? OF_UNITS : OF_BOT;
        json_decref(playhead->coming[owner]);
        playhead->coming[owner] = machine;
    }
    return line->kind == BOT_LINE_TICK && take_tick(playhead, line);
}

static bool read_line(struct playhead *playhead, bot_line *line)
{
    *line = playhead->ahead;
    playhead->ahead.text = NULL;
    return line->text || bot_recording_next(playhead->recording, line);
}

bool playhead_next(struct playhead *playhead)
{
    for (bot_line line; read_line(playhead, &line);) {
        if (playhead_take(playhead, &line)) {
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

static void catch_up(struct playhead *playhead, struct backlog *backlog)
{
    bot_line line;
    for (size_t at = 0; backlog->bytes && at < backlog->size; at += sizeof line + line.size) {
        memcpy(&line, backlog->bytes + at, sizeof line);
        line.text = backlog->bytes + at + sizeof line;
        take_tick(playhead, &line);
    }
    backlog->size = 0;
}

static void put_off(struct playhead *playhead, struct backlog *backlog, const bot_line *line)
{
    backlog->size = line->is_key ? 0 : backlog->size;
    size_t size = backlog->size + sizeof *line + line->size;
    if (!backlog->bytes || size > MAX_BACKLOG) {
        catch_up(playhead, backlog);
        take_tick(playhead, line);
        return;
    }
    memcpy(backlog->bytes + backlog->size, line, sizeof *line);
    memcpy(backlog->bytes + backlog->size + sizeof *line, line->text, line->size);
    backlog->size = size;
}

void playhead_seek(struct playhead *playhead, fsm_time time, playhead_skimmer *skim, void *user)
{
    struct backlog backlog = {malloc(MAX_BACKLOG)}; // without it, a seek is only slower
    for (bot_line line; read_line(playhead, &line);) {
        if (line.kind == BOT_LINE_MACHINE) {
            catch_up(playhead, &backlog);
        }
        if (line.kind != BOT_LINE_TICK) {
            playhead_take(playhead, &line);
        } else if (line.time > time) {
            playhead->ahead = line;
            break;
        } else {
            install_machines(playhead);
            put_off(playhead, &backlog, &line);
            if (skim) {
                skim(playhead, &line, user);
            }
        }
    }
    catch_up(playhead, &backlog);
    free(backlog.bytes);
}

bot_status playhead_find(struct playhead *playhead, fsm_time time, playhead_skimmer *skim,
                         void *user, bot_error *error)
{
    playhead_seek(playhead, time, skim, user);
    if (!playhead->tick && !playhead_next(playhead)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "%s has no tick that can be read",
                        playhead->path);
    }
    bool is_before_gap = playhead->ahead.text && (playhead->ahead.follows_gap || playhead->is_lost);
    if (is_before_gap && time > playhead->time) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND,
                        "%s has no tick at %.10g s; those after %.10g s were lost to damage",
                        playhead->path, fsm_time_seconds(time), fsm_time_seconds(playhead->time));
    }
    if (!playhead->ahead.text && time - playhead->time > FSM_SECONDS(1)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "%s has no tick at %.10g s; it ends at %.10g s",
                        playhead->path, fsm_time_seconds(time), fsm_time_seconds(playhead->time));
    }
    return BOT_OK;
}

bool playhead_is_damaged(const struct playhead *playhead)
{
    return playhead->damage.status || bot_recording_is_damaged(playhead->recording);
}

bot_status playhead_flaw(struct playhead *playhead, bot_error *flaw)
{
    if (!playhead->recording) {
        return BOT_OK;
    }
    for (bot_line line; read_line(playhead, &line);) {
        if (line.is_key) {
            end_gap(playhead, &line);
        }
    }
    const bot_error *damage = &playhead->damage;
    bot_status status = bot_recording_flaw(playhead->recording, flaw);
    return damage->status ? bot_fail(flaw, damage->status, "%s%s%s", damage->message,
                                     status ? "; " : "", status ? flaw->message : "")
                          : status;
}

json_t *playhead_mind(const struct playhead *playhead, uint32_t unit)
{
    char key[16];
    snprintf(key, sizeof key, "%u", unit);
    return unit ? json_object_get(json_object_get(playhead->tick, "minds"), key) : playhead->tick;
}

uint32_t unit_of_key(const char *key)
{
    char *end;
    unsigned long long index = strtoull(key, &end, 10);
    return *key < '1' || *key > '9' || *end || index > UINT32_MAX ? 0 : (uint32_t)index;
}
