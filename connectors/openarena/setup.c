#include "connectors/openarena/setup.h"

#include "connectors/openarena/blocks.h"
#include "connectors/openarena/level.h"
#include "fsm/base/c_locale.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_SKILL 3
#define TICK_MS 50

/// Succeeds if the best suggestion is the very name that was wanted.
static bot_status require_known(const struct oa_suggestion *found, const char *noun,
                                const char *example, bot_error *error)
{
    if (*found->best && found->distance == 0) {
        return BOT_OK;
    }
    return bot_fail(error, BOT_ERROR_NOT_FOUND, "OpenArena has no %s \"%.80s\"; %s \"%s\"%s", noun,
                    found->wanted, *found->best ? "did you mean" : "one that it has is",
                    *found->best ? found->best : example, *found->best ? "?" : "");
}

static void offer(const char *name, void *suggestion)
{
    oa_suggestion_offer(suggestion, name);
}

static struct oa_suggestion find_map(const struct oa_archives *archives, const char *name,
                                     const char *extension)
{
    struct oa_suggestion found = {.wanted = name};
    oa_archives_list(archives, "maps/", extension, offer, &found);
    return found;
}

static struct oa_suggestion find_character(const char *characters, const char *name)
{
    struct oa_suggestion found = {.wanted = name};
    char value[OA_VALUE_SIZE];
    for (const char *block; (block = oa_next_block(&characters));) {
        oa_block_text(block, "name", value);
        oa_suggestion_offer(&found, value);
    }
    return found;
}

/// Copies the text up to one of `ends`, without the spaces around it, and moves to that end.
static void next_part(const char **cursor, const char *ends, char part[static OA_VALUE_SIZE])
{
    *cursor += strspn(*cursor, " ");
    size_t length = strcspn(*cursor, ends), kept = length;
    while (kept > 0 && (*cursor)[kept - 1] == ' ') {
        kept--;
    }
    snprintf(part, OA_VALUE_SIZE, "%.*s", kept < OA_VALUE_SIZE ? (int)kept : OA_VALUE_SIZE,
             *cursor);
    *cursor += length;
}

struct opponent {
    char name[OA_VALUE_SIZE];
    int32_t skill;
    bot_team team;
};

static bot_status read_opponent(const char **cursor, struct opponent *opponent, bot_error *error)
{
    char part[OA_VALUE_SIZE];
    next_part(cursor, ":,", opponent->name);
    if (**cursor == ':') {
        ++*cursor;
        next_part(cursor, ":,", part);
        if (!oa_parse_number(part, &opponent->skill) || opponent->skill < 1 ||
            opponent->skill > 5) {
            return bot_fail(error, BOT_ERROR_ARGUMENT,
                            "the skill of %s must be from 1 to 5, not \"%s\"", opponent->name,
                            part);
        }
    }
    if (**cursor == ':') {
        ++*cursor;
        next_part(cursor, ",", part);
        bot_team named = c_strcasecmp(part, "red") == 0    ? BOT_TEAM_RED
                         : c_strcasecmp(part, "blue") == 0 ? BOT_TEAM_BLUE
                                                           : BOT_TEAM_NONE;
        if (!named || (opponent->team && opponent->team != named)) {
            return bot_fail(error, BOT_ERROR_ARGUMENT, "the team of %s must be %s, not \"%s\"",
                            opponent->name,
                            opponent->team ? bot_team_name(opponent->team) : "red or blue", part);
        }
        opponent->team = named;
    }
    return BOT_OK;
}

static bot_status check_setting(const struct oa_setting *setting, const struct opponent *opponent,
                                bot_error *error)
{
    struct oa_suggestion routes = find_map(setting->archives, setting->map, ".aas");
    if (!*routes.best || routes.distance > 0) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "the map \"%s\" has no .aas file, without which opponents cannot play",
                        setting->map);
    }
    if (opponent->team && setting->mode == BOT_MODE_DEATHMATCH) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "%s cannot join the %s team: the match is a deathmatch", opponent->name,
                        bot_team_name(opponent->team));
    }
    return BOT_OK;
}

bot_status oa_setup_opponent(const struct oa_setting *setting, const char **cursor, bot_team team,
                             char command[static OA_COMMAND_SIZE], bot_error *error)
{
    static const char *const teams[] = {"", " red", " blue"};
    struct opponent opponent = {.skill = DEFAULT_SKILL, .team = team};
    struct oa_file characters;
    bot_status status = read_opponent(cursor, &opponent, error);
    status = status ? status : check_setting(setting, &opponent, error);
    status = status ? status
                    : oa_archives_read(setting->archives, "scripts/bots.txt", &characters, error);
    if (status) {
        return status;
    }
    struct oa_suggestion character = find_character((const char *)characters.bytes, opponent.name);
    free(characters.bytes);
    snprintf(command, OA_COMMAND_SIZE, "addbot %s %d%s", character.best, opponent.skill,
             teams[opponent.team]);
    return require_known(&character, "character", "Sarge", error);
}

static bot_status write_opponents(FILE *script, const char *list, const struct oa_setting *setting,
                                  bot_error *error)
{
    for (int count = 1; *list; count++, list += *list == ',') {
        if (count > OA_MAX_OPPONENTS) {
            return bot_fail(error, BOT_ERROR_ARGUMENT, "a game can have at most %d opponents",
                            OA_MAX_OPPONENTS);
        }
        char command[OA_COMMAND_SIZE];
        bot_status status = oa_setup_opponent(setting, &list, BOT_TEAM_NONE, command, error);
        if (status) {
            return status;
        }
        fprintf(script, "%s\n", command);
    }
    return BOT_OK;
}

static void write_rules(FILE *script, const bot_game_options *game)
{
    bool flags = game->mode == BOT_MODE_CAPTURE_THE_FLAG;
    int type = flags                                    ? OA_GAME_CAPTURE_THE_FLAG
               : game->mode == BOT_MODE_TEAM_DEATHMATCH ? OA_GAME_TEAM_DEATHMATCH
                                                        : OA_GAME_FREE_FOR_ALL;
    fprintf(script, "set g_gametype %d\nset fraglimit %d\nset capturelimit %d\nset timelimit 0\n",
            type, flags ? 0 : game->score_limit, flags ? game->score_limit : 0);
    fprintf(script, "set sv_maxclients %d\n", OA_MAX_PLAYERS);
    fputs("set sv_pure 0\nset sv_floodProtect 0\nset g_logsync 1\nset bot_nochat 1\n", script);
}

/// A faster clock alone makes the game's steps coarser, so the frames must come faster too.
static void write_speed(FILE *script, double speed)
{
    long hundredths = lround(speed * 100); // printf() would give some locales a decimal comma.
    fprintf(script, "set timescale %ld.%02ld\n", hundredths / 100, hundredths % 100);
    fprintf(script, "set sv_fps %ld\n", lround(fmax(speed, 1) * 1000 / TICK_MS));
}

bot_status oa_setup_write(FILE *script, const char *map, const bot_game_options *game,
                          const struct oa_archives *archives, bot_error *error)
{
    double speed = game->speed == 0 ? 1 : game->speed;
    if (!(speed >= OA_MIN_SPEED && speed <= OA_MAX_SPEED)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "OpenArena's speed must be from %g to %d, not %g", OA_MIN_SPEED,
                        OA_MAX_SPEED, speed);
    }
    if (game->mode == BOT_MODE_STRATEGY) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "OpenArena's modes are dm, tdm and ctf");
    }
    if (game->score_limit < 0) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "the score limit cannot be negative");
    }
    struct oa_suggestion found = find_map(archives, *map ? map : OA_DEFAULT_MAP, ".bsp");
    bot_status status = require_known(&found, "map", OA_DEFAULT_MAP, error);
    if (status) {
        return status;
    }
    write_rules(script, game);
    write_speed(script, speed);
    fprintf(script, "map %s\n", found.best);
    bool alone =
        !game->opponents || !*game->opponents || c_strcasecmp(game->opponents, "none") == 0;
    struct oa_setting setting = {archives, found.best, game->mode};
    return alone ? BOT_OK : write_opponents(script, game->opponents, &setting, error);
}
