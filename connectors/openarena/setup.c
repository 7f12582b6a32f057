#include "connectors/openarena/setup.h"

#include "connectors/openarena/blocks.h"
#include "connectors/openarena/level.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DEFAULT_SKILL 3
#define TICK_MS 50

/// Room for every opponent, and for other bots and people who join.
#define SLOTS (OA_MAX_OPPONENTS + 1)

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

/// Writes the command for the CHARACTER or CHARACTER:SKILL at the cursor.
static bot_status write_opponent(FILE *script, const char **cursor, const char *characters,
                                 bot_error *error)
{
    char name[OA_VALUE_SIZE], skill_text[OA_VALUE_SIZE];
    int32_t skill = DEFAULT_SKILL;
    next_part(cursor, ":,", name);
    if (**cursor == ':') {
        ++*cursor;
        next_part(cursor, ",", skill_text);
        if (!oa_parse_number(skill_text, &skill) || skill < 1 || skill > 5) {
            return bot_fail(error, BOT_ERROR_ARGUMENT,
                            "the skill of %s must be from 1 to 5, not \"%s\"", name, skill_text);
        }
    }
    struct oa_suggestion character = find_character(characters, name);
    fprintf(script, "addbot %s %d\n", character.best, skill);
    return require_known(&character, "character", "Sarge", error);
}

static bot_status write_opponents(FILE *script, const char *list, const char *map,
                                  const struct oa_archives *archives, bot_error *error)
{
    struct oa_suggestion routes = find_map(archives, map, ".aas");
    if (!*routes.best || routes.distance > 0) {
        return bot_fail(error, BOT_ERROR_UNSUPPORTED,
                        "the map \"%s\" has no .aas file, without which opponents cannot play",
                        map);
    }
    struct oa_file characters;
    bot_status status = oa_archives_read(archives, "scripts/bots.txt", &characters, error);
    for (int count = 1; !status && *list; count++, list += *list == ',') {
        status = count > OA_MAX_OPPONENTS
                     ? bot_fail(error, BOT_ERROR_ARGUMENT, "a game can have at most %d opponents",
                                OA_MAX_OPPONENTS)
                     : write_opponent(script, &list, (const char *)characters.bytes, error);
    }
    free(characters.bytes);
    return status;
}

static void write_rules(FILE *script, const bot_game_options *game)
{
    bool flags = game->mode == BOT_MODE_CAPTURE_THE_FLAG;
    int type = flags                                    ? OA_GAME_CAPTURE_THE_FLAG
               : game->mode == BOT_MODE_TEAM_DEATHMATCH ? OA_GAME_TEAM_DEATHMATCH
                                                        : OA_GAME_FREE_FOR_ALL;
    fprintf(script, "set g_gametype %d\nset fraglimit %d\nset capturelimit %d\nset timelimit 0\n",
            type, flags ? 0 : game->score_limit, flags ? game->score_limit : 0);
    fprintf(script, "set sv_maxclients %d\n", SLOTS);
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
    bool alone = !game->opponents || !*game->opponents || strcasecmp(game->opponents, "none") == 0;
    return alone ? BOT_OK : write_opponents(script, game->opponents, found.best, archives, error);
}
