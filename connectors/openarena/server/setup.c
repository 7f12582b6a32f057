// Checking the map, rules and opponents that were asked for, and typing them at the console.
#include "connectors/openarena/server/server.h"

#include "base/c_locale.h"
#include "connectors/openarena/common/text.h"
#include "connectors/openarena/map/level.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_SKILL 3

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

/// An opponent as the user spelled it.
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

static bot_status check_setting(const struct oa_game_setting *setting,
                                const struct opponent *opponent, bot_error *error)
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

bot_status oa_setup_opponent(const struct oa_game_setting *setting, const char **cursor,
                             bot_team team, struct oa_opponent *opponent, bot_error *error)
{
    struct opponent wanted = {.skill = DEFAULT_SKILL, .team = team};
    struct oa_file characters;
    bot_status status = read_opponent(cursor, &wanted, error);
    status = status ? status : check_setting(setting, &wanted, error);
    status = status ? status
                    : oa_archives_read(setting->archives, "scripts/bots.txt", &characters, error);
    if (status) {
        return status;
    }
    struct oa_suggestion character = find_character((const char *)characters.bytes, wanted.name);
    free(characters.bytes);
    *opponent = (struct oa_opponent){.skill = wanted.skill, .team = wanted.team};
    bot_text_copy(opponent->character, sizeof opponent->character, character.best);
    return require_known(&character, "character", "Sarge", error);
}

FSM_PRINTF(2, 3) static void type(struct oa_lockstep *lockstep, const char *format, ...)
{
    char line[OA_COMMAND_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    oa_lockstep_command(lockstep, line);
}

void oa_setup_add_opponent(struct oa_lockstep *lockstep, const struct oa_opponent *opponent,
                           bot_team team)
{
    static const char *const teams[] = {"", " red", " blue"};
    type(lockstep, "addbot %s %d%s", opponent->character, opponent->skill, teams[team]);
}

void oa_setup_rules(struct oa_lockstep *lockstep, const bot_game_options *game)
{
    bool flags = game->mode == BOT_MODE_CAPTURE_THE_FLAG;
    int kind = flags                                    ? OA_GAME_CAPTURE_THE_FLAG
               : game->mode == BOT_MODE_TEAM_DEATHMATCH ? OA_GAME_TEAM_DEATHMATCH
                                                        : OA_GAME_FREE_FOR_ALL;
    // The server's own time limit is in minutes, and plays on while the scores are level.
    type(lockstep, "set g_gametype %d; set fraglimit %d; set capturelimit %d; set timelimit 0",
         kind, flags ? 0 : game->score_limit, flags ? game->score_limit : 0);
    type(lockstep, "set sv_maxclients %d; set sv_fps %d", OA_MAX_PLAYERS, 1000 / OA_STEP_MS);
    type(lockstep, "set sv_pure 0; set sv_floodProtect 0; set g_logsync 1; set bot_nochat 1");
}

void oa_setup_map(struct oa_lockstep *lockstep, const char *map)
{
    type(lockstep, "map %s", map);
}

bot_status oa_setup_check(const struct oa_archives *archives, const char *wanted,
                          const bot_game_options *game, char map[static BOT_NAME_SIZE],
                          bot_error *error)
{
    if (!(game->speed >= 0)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "the speed cannot be negative");
    }
    if (game->mode == BOT_MODE_STRATEGY) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED, "OpenArena's modes are dm, tdm and ctf");
    }
    if (game->score_limit < 0) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "the score limit cannot be negative");
    }
    struct oa_suggestion found = find_map(archives, *wanted ? wanted : OA_DEFAULT_MAP, ".bsp");
    bot_text_copy(map, BOT_NAME_SIZE, found.best);
    return require_known(&found, "map", OA_DEFAULT_MAP, error);
}
