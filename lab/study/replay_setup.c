// Choosing the machines and the switched-off transitions with which a bot replays a recording.
#include "lab/study/replay_setup.h"

#include "base/array.h"
#include "base/base64.h"
#include "bot/errors.h"
#include "lab/common/json_fields.h"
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

/// For each owner, a list of [time, image]. Whatever is amiss with the file shows as it is played.
static void read_history(const char *path, json_t *const history[OWNERS])
{
    bot_recording *recording;
    if (bot_recording_open(path, &recording, NULL) != BOT_OK) {
        return;
    }
    fsm_time next_tick = 0; // at the earliest
    for (bot_line line; bot_recording_next(recording, &line);) {
        next_tick = line.kind == BOT_LINE_TICK ? line.time + 1 : next_tick;
        json_t *json = line.kind == BOT_LINE_MACHINE ? json_loads(line.text, 0, NULL) : NULL;
        for (enum owner owner = 0; owner < OWNERS; owner++) {
            if (field_is(json, "of", owner_names[owner])) {
                json_array_append_new(history[owner], json_pack("[I O?]", (json_int_t)next_tick,
                                                                recorded_image(json)));
            }
        }
        json_decref(json);
    }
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
        (struct reload){json_integer_value(json_array_get(entry, 0)), machine};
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

bot_status replay_setup_choose(struct replay_setup *setup, const char *home,
                               fsm_machine *const present[OWNERS], const bool is_given[OWNERS],
                               bot_error *error)
{
    json_t *const history[OWNERS] = {json_array(), json_array()};
    if (setup->header) {
        read_history(setup->path, history);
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
                  : BOT_OK;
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
    *setup = (struct replay_setup){0};
}
