#include "lab/confine/confined_player.h"

#include "base/array.h"
#include "bot/client/recorder_hooks.h"
#include "bot/client/settings.h"
#include "bot/errors.h"

/// However large its budget is, for the runner gives up on a game that stands still for too long.
#define FOR_LOADING FSM_SECONDS(60)

// The recording

/// The caller releases it. NULL unless the text is JSON on one line, once it is within `brackets`.
static json_t *parse_within(const char *brackets, const struct json_writer *text)
{
    struct json_writer whole = {0};
    json_write_raw(&whole, brackets, 1);
    json_write_raw(&whole, text->text, text->size);
    json_write_raw(&whole, brackets + 1, 1);
    bool is_line = !whole.has_failed && !text->has_failed && !memchr(whole.text, '\n', whole.size);
    json_t *json =
        is_line ? json_loadb(whole.text, whole.size, JSON_DECODE_INT_AS_REAL, NULL) : NULL;
    json_writer_free(&whole);
    return json;
}

bool line_part_is_sound(const struct line_part *part)
{
    json_t *keys = parse_within("{}", &part->keys), *value;
    json_t *located = parse_within("[]", &part->located),
           *traced = parse_within("[]", &part->traced);
    // Blanks alone would be taken for something, and get a comma.
    bool is_sound = keys && located && traced && !json_object_size(keys) == !part->keys.size &&
                    !json_array_size(located) == !part->located.size &&
                    !json_array_size(traced) == !part->traced.size;
    const char *key;
    json_object_foreach(keys, key, value) {
        is_sound &= recorder_is_bots_key(key);
    }
    json_decref(keys);
    json_decref(located);
    json_decref(traced);
    return is_sound;
}

/// A header and a machine for each owner come as it loads, and then one part in each tick.
static bool take_part(struct confined_player *confined, const struct line_part *part)
{
    const bot_client_options *options = &confined->player->options.client;
    size_t place = confined->part_count++;
    bool is_due = confined->has_told ? place == 0 && part->kind == BOT_LINE_TICK
                  : place == 0       ? part->kind == BOT_LINE_HEADER
                                     : place <= OWNERS && part->kind == BOT_LINE_MACHINE;
    if (!options->recorder || !is_due || !line_part_is_sound(part)) {
        return false;
    }
    recorder_take_part(options->recorder, part, options);
    return true;
}

/// NULL if the bot forfeits instead.
static const void *await(struct confined_player *confined, enum message_kind wanted,
                         bot_error *error)
{
    struct bot_process *process = &confined->process;
    enum message_kind kind;
    const void *record;
    confined->part_count = 0;
    while ((record = bot_process_await(process, &kind)) && kind != wanted) {
        if (kind != MESSAGE_LINE_PART || !take_part(confined, record)) {
            bot_process_reject(process);
        }
    }
    if (!record) {
        bot_fail(error, BOT_ERROR_MACHINE, "%s", forfeit_describe(&process->forfeit).text);
    }
    return record;
}

bot_status confined_player_open(struct confined_player *confined, struct player *player,
                                const struct player_options *options,
                                const struct confinement *confinement, bot_error *error)
{
    *player = (struct player){*options, .tally.view = &confined->referee.memory.view};
    fsm_time patience = confinement->budget < FOR_LOADING ? confinement->budget : FOR_LOADING;
    *confined =
        (struct confined_player){player, {confinement->printout, patience, confinement->budget}};
    if (options->compiled->policy.source.bytes) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "it is in Python, which cannot be confined");
    }
    bot_client_options *client = &player->options.client;
    struct job job = {JOB_PLAY,
                      .is_confined = true,
                      .folder = confinement->permits->folder,
                      .name = options->name,
                      .bot = *options->compiled,
                      .seed = client->seed,
                      options->seat,
                      client->settings,
                      client->setting_count,
                      client->switched_off,
                      .is_recorded = client->recorder};
    while (job.off && job.off[job.off_count++]) {
    }
    client->seed = player_seed(client->seed, options->seat);
    bot_status status = limits_settle(client, error);
    referee_set_limits(&confined->referee, client);
    referee_reseed(&confined->referee, client->seed);
    status = status ? status
                    : bot_process_start(&confined->process, confinement->home, job,
                                        confinement->permits, error);
    status = status || await(confined, MESSAGE_DONE, error) ? status : BOT_ERROR_MACHINE;
    confined->process.patience = confinement->patience;
    return status;
}

// A tick

static bot_status tell_map(struct bot_process *process, const bot_level *level, bot_error *error)
{
    struct map_message map = {*level};
    bot_status status = geometry_take(level, &map.geometry, error);
    if (!status && !bot_process_tell(process, MESSAGE_MAP, &map)) {
        status = out_of_memory(error);
    }
    geometry_free(&map.geometry);
    return status;
}

/// Whatever the bot has yet to hear of the level.
static bot_status tell_level(struct confined_player *confined, const bot_observation *observation,
                             bot_error *error)
{
    const bot_level *level = observation->level;
    size_t size = level->item_count * sizeof *level->items;
    bool is_new = !confined->has_told || observation->round != confined->told_round;
    // NOLINTBEGIN(*-suspicious-memory-comparison): to see a change where none is does no harm
    if (!is_new && !memcmp(level, &confined->told, sizeof *level) &&
        (!size || !memcmp(level->items, confined->told_items, size))) {
        return BOT_OK;
    }
    // NOLINTEND(*-suspicious-memory-comparison)
    bot_status status = is_new ? tell_map(&confined->process, level, error) : BOT_OK;
    if (status || !bot_process_tell(&confined->process, MESSAGE_RULES, level) ||
        !ARRAY_RESERVE(confined->told_items, confined->told_item_room, level->item_count)) {
        return status ? status : out_of_memory(error);
    }
    memcpy(&confined->told, level, sizeof *level);
    if (size) {
        memcpy(confined->told_items, level->items, size);
    }
    confined->told_round = observation->round;
    confined->has_told = true;
    return BOT_OK;
}

static bot_status tell_tick(struct confined_player *confined, const bot_observation *observation,
                            bot_error *error)
{
    bot_recorder *recorder = confined->player->options.client.recorder;
    bot_status status = referee_observe(
        &confined->referee,
        recorder ? hooks_of(recorder)->observe(recorder, observation) : observation, error);
    status = status ? status : tell_level(confined, observation, error);
    struct tick_message tick = {confined->referee.memory.view, observation->round,
                                observation->over};
    tick.poses = geometry_poses(observation->level, &tick.poses_size);
    return status || bot_process_tell(&confined->process, MESSAGE_TICK, &tick)
               ? status
               : out_of_memory(error);
}

static bot_status take_account(struct confined_player *confined, bot_error *error)
{
    const struct account *account = await(confined, MESSAGE_ACCOUNT, error);
    if (account && !account_is_plausible(account)) {
        bot_process_reject(&confined->process);
        account = await(confined, MESSAGE_ACCOUNT, error);
    }
    return !account                                   ? BOT_ERROR_MACHINE
           : account_add(&confined->account, account) ? BOT_OK
                                                      : out_of_memory(error);
}

static bot_status take_wish(struct confined_player *confined, bot_error *error)
{
    const struct player *player = confined->player;
    const struct wish *wish = await(confined, MESSAGE_WISH, error);
    if (!wish) {
        return BOT_ERROR_MACHINE;
    }
    bot_command command = referee_allow(&confined->referee, wish);
    TELL_RECORDER(player->options.client.recorder, conclude, &command);
    return player->connector.act(player->connector.user, &command, error);
}

bot_status confined_player_tick(struct confined_player *confined, bot_error *error)
{
    struct player *player = confined->player;
    bot_recorder *recorder = player->options.client.recorder;
    bot_status status = player_await(player, error);
    player->has_next = false;
    status = status ? status : tell_tick(confined, &player->next, error);
    status = status ? status : (player->is_over ? take_account : take_wish)(confined, error);
    TELL_RECORDER(recorder, conclude, NULL);
    if (status) {
        error->status = status;
        TELL_RECORDER(recorder, failed, error);
        return status;
    }
    tally_count(&player->tally);
    return recorder ? bot_recorder_check(recorder, error) : BOT_OK;
}

void confined_player_close(struct confined_player *confined)
{
    bot_process_close(&confined->process);
    referee_free(&confined->referee);
    account_free(&confined->account);
    free(confined->told_items);
}
