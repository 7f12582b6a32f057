// Choosing the machines and the switched-off transitions with which a bot replays a recording.
#include "lab/study/replay_setup.h"

#include "base/array.h"
#include "base/base64.h"
#include "bot/errors.h"
#include "lab/common/json_fields.h"
#include "lab/common/json_scan.h"
#include "lab/play/loader.h"

#include <botwright/fsm/image.h>

#include <stdlib.h>
#include <string.h>

static const char *const owner_names[OWNERS] = {"bot", "units"};

bot_status replay_setup_open(struct replay_setup *setup, const char *path, const bot_def *bot,
                             bot_error *error)
{
    *setup = (struct replay_setup){path, bot};
    bot_recording *recording;
    bot_status status = bot_recording_open(path, &recording, error);
    if (status) {
        return status;
    }
    bot_line line;
    json_t *header = bot_recording_next(recording, &line) ? json_loads(line.text, 0, NULL) : NULL;
    bot_recording_close(recording);
    bool is_future = json_object_get(json_object_get(header, "game"), "future");
    setup->header = field_is(header, "bot", bot->name) ? json_incref(header) : NULL;
    json_decref(header);
    if (is_future) {
        return bot_fail(
            error, BOT_ERROR_UNSUPPORTED,
            "%s is a future that `whatif` made, which can be inspected but not played again", path);
    }

    const json_t *off = json_object_get(setup->header, "off");
    if (json_array_size(off) &&
        !(setup->switched_off = calloc(json_array_size(off) + 1, sizeof *setup->switched_off))) {
        return out_of_memory(error);
    }
    FOR_EACH_ITEM(pattern, off) {
        setup->switched_off[pattern_at] = text_of(pattern);
    }
    return BOT_OK;
}

const char *replay_setup_machine_file(const struct replay_setup *setup, enum owner owner)
{
    return field_text(setup->header, owner == OF_BOT ? "machine_file" : "unit_machine_file");
}

json_t *recorded_image(const json_t *line)
{
    json_t *whole = json_object_get(line, "whole_image");
    return whole ? whole : json_object_get(line, "image");
}

bot_status recorded_machine_load(const json_t *image, const char *home,
                                 const fsm_bindings *bindings, fsm_machine **machine,
                                 bot_error *error)
{
    struct blob blob = {0};
    blob.bytes = base64_decode(text_of(image), &blob.size);
    *machine = NULL;
    bot_status status =
        blob.bytes ? loader_load_image(blob, loader_complete_for_image(home, blob, *bindings),
                                       machine, error)
                   : bot_fail(error, BOT_ERROR_FORMAT, "its image is damaged");
    free(blob.bytes);
    return status;
}

/// Adds what a key tick's `changed` has that `known` lacks.
static void read_changes(const bot_line *tick, fsm_time time, json_t *known, json_t *changes)
{
    json_t *changed = scan_and_parse(tick->text, "changed");
    const char *name;
    json_t *value;
    json_object_foreach(changed, name, value) {
        if (!json_equal(value, json_object_get(known, name))) {
            json_object_set(known, name, value);
            json_array_append_new(changes, json_pack("[I s O]", (json_int_t)time, name, value));
        }
    }
    json_decref(changed);
}

/// For each owner, a list of [time, image]. A machine that a change has remade is left out, since
/// the change remakes it again. Whatever is amiss with the file shows as it is played.
static void read_history(const char *path, json_t *const history[OWNERS], json_t *changes)
{
    bot_recording *recording;
    if (bot_recording_open(path, &recording, NULL) != BOT_OK) {
        return;
    }
    fsm_time next_tick = 0; // at the earliest
    json_t *known = json_object();
    for (bot_line line; bot_recording_next(recording, &line);) {
        if (line.is_key) {
            read_changes(&line, next_tick, known, changes);
        }
        next_tick = line.kind == BOT_LINE_TICK ? line.time + 1 : next_tick;
        json_t *json = line.kind == BOT_LINE_MACHINE ? json_loads(line.text, 0, NULL) : NULL;
        for (enum owner owner = 0; owner < OWNERS; owner++) {
            if (field_is(json, "of", owner_names[owner]) && !field_flag(json, "remade")) {
                json_array_append_new(history[owner], json_pack("[I O?]", (json_int_t)next_tick,
                                                                recorded_image(json)));
            }
        }
        json_decref(json);
    }
    json_decref(known);
    bot_recording_close(recording);
}

static bool has_image(const json_t *entry, const char *image)
{
    return image && strcmp(text_of(json_array_get(entry, 1)), image) == 0;
}

static bot_status keep(struct replay_setup *setup, enum owner owner, const json_t *entry,
                       bool is_first, fsm_machine *machine, bot_error *error)
{
    if (is_first) {
        setup->first[owner] = machine;
        return BOT_OK;
    }
    if (!ARRAY_RESERVE(setup->reloads, setup->reload_room, setup->reload_count + 1)) {
        fsm_machine_release(machine);
        return out_of_memory(error);
    }
    setup->reloads[setup->reload_count++] =
        (struct reload){whole_of(json_array_get(entry, 0)), machine};
    return BOT_OK;
}

static bot_status choose_for(struct replay_setup *setup, enum owner owner, const json_t *history,
                             const char *home, fsm_machine *present, bool is_given,
                             bot_error *error)
{
    size_t size, count = owner == OF_BOT ? json_array_size(history) : json_array_size(history) > 0;
    const void *bytes = present ? fsm_machine_image(present, &size) : NULL;
    char *image = bytes ? base64_encode(bytes, size) : NULL;
    bool is_edited = present;
    FOR_EACH_ITEM(entry, history) {
        is_edited &= !has_image(entry, image);
    }
    bool was_own = !*replay_setup_machine_file(setup, owner);
    if (count == 0 || (is_edited && is_given)) {
        setup->first[owner] = present ? fsm_machine_retain(present) : NULL;
        count = 0;
    }
    bot_status status = BOT_OK;
    for (size_t i = 0; i < count && !status; i++) {
        const json_t *entry = json_array_get(history, i);
        fsm_machine *machine = NULL;
        if (has_image(entry, image) || (was_own && is_edited && i == count - 1)) {
            machine = fsm_machine_retain(present);
        } else if (i > 0 || present || !was_own) {
            status = recorded_machine_load(json_array_get(entry, 1), home,
                                           bindings_for(setup->bot, owner), &machine, error);
        }
        status = status ? status : keep(setup, owner, entry, i == 0, machine, error);
    }
    free(image);
    return status;
}

/// Puts each change among the reloads, after those that are not later.
static bot_status keep_changes(struct replay_setup *setup, bot_error *error)
{
    FOR_EACH_ITEM(change, setup->changes) {
        if (!ARRAY_RESERVE(setup->reloads, setup->reload_room, setup->reload_count + 1)) {
            return out_of_memory(error);
        }
        struct reload reload = {whole_of(json_array_get(change, 0)),
                                .setting = {text_of(json_array_get(change, 1)),
                                            json_number_value(json_array_get(change, 2))}};
        size_t place = setup->reload_count++;
        for (; place > 0 && setup->reloads[place - 1].time > reload.time; place--) {
            setup->reloads[place] = setup->reloads[place - 1];
        }
        setup->reloads[place] = reload;
    }
    return BOT_OK;
}

bot_status replay_setup_choose(struct replay_setup *setup, const char *home,
                               fsm_machine *const present[OWNERS], const bool is_given[OWNERS],
                               bot_error *error)
{
    json_t *const history[OWNERS] = {json_array(), json_array()};
    if (setup->header) {
        setup->changes = json_array();
        read_history(setup->path, history, setup->changes);
    }
    bot_error fault;
    bot_status status = BOT_OK;
    for (enum owner owner = 0; owner < OWNERS; owner++) {
        if (!status && (owner == OF_BOT || setup->bot->units)) {
            status = choose_for(setup, owner, history[owner], home, present[owner], is_given[owner],
                                &fault);
        }
        json_decref(history[owner]);
    }
    return status ? bot_fail(error, status,
                             "the bot cannot run a machine that %s recorded: %s; --machine names "
                             "another",
                             setup->path, fault.message)
                  : keep_changes(setup, error);
}

void replay_setup_close(struct replay_setup *setup)
{
    for (size_t i = 0; i < setup->reload_count; i++) {
        fsm_machine_release(setup->reloads[i].machine);
    }
    fsm_machine_release(setup->first[OF_BOT]);
    fsm_machine_release(setup->first[OF_UNITS]);
    free(setup->reloads);
    free(setup->switched_off);
    json_decref(setup->header);
    json_decref(setup->changes);
    *setup = (struct replay_setup){0};
}
