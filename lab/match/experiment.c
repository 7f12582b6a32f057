// What a tournament is to find out: who plays whom, where, and how often.
#include "lab/match/experiment.h"

#include "bot/client/settings.h"
#include "connectors/plugin_url.h"
#include "lab/common/json_fields.h"
#include "lab/match/schedule.h"

#include <botwright/game.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/// What each kind of game has unless told otherwise.
static const struct game_kind {
    const char *scheme, *title;
    const char *opponent; ///< NULL if none is known.
    int seconds;
} game_kinds[] = {
    [GAME_ARENA] = {"arena", "the arena", "fight", 120},
    [GAME_OPENARENA] = {"openarena", "OpenArena", "Sarge:3", 120},
    [GAME_ZEROAD] = {"zeroad", "0 A.D.", "attack-move", 600},
    [GAME_PLUGIN] = {"plugin", "a plug-in's game", NULL, 120},
};

enum game_id server_game(const char *url)
{
    for (enum game_id game = 0; game < GAME_IDS; game++) {
        size_t length = strlen(game_scheme(game));
        if (strncasecmp(url, game_scheme(game), length) == 0 && url[length] == ':' &&
            strncmp(url + length, "://", 3) != 0) {
            return game;
        }
    }
    return GAME_IDS;
}

const char *game_scheme(enum game_id game)
{
    return game_kinds[game].scheme;
}

const char *game_title(enum game_id game)
{
    return game_kinds[game].title;
}

size_t experiment_count_servers(const struct experiment *experiment, enum game_id game)
{
    size_t count = 0;
    for (size_t i = 0; i < experiment->server_count; i++) {
        count += server_game(experiment->servers[i]) == game;
    }
    return count;
}

const char *experiment_server(const struct experiment *experiment, enum game_id game, size_t turn)
{
    const char *servers[MAX_SERVERS];
    size_t count = 0;
    for (size_t i = 0; i < experiment->server_count; i++) {
        if (server_game(experiment->servers[i]) == game) {
            servers[count++] = experiment->servers[i];
        }
    }
    return count ? servers[turn % count] : NULL;
}

bool experiment_is_mixed(const struct experiment *experiment)
{
    return experiment_count_servers(experiment, server_game(experiment->servers[0])) <
           experiment->server_count;
}

const char *experiment_name_files(const struct experiment *experiment)
{
    return server_game(experiment->servers[0]) == GAME_PLUGIN ? "the game's plug-in or its map"
                                                              : "a map";
}

bot_status experiment_locate(const struct experiment *experiment, size_t entrant, bot_status status,
                             bot_error *error)
{
    int line = experiment->entrants[entrant].line;
    return status && line && error
               ? bot_fail(error, status, "%s:%d: %s", experiment->file, line, error->message)
               : status;
}

const char *experiment_mode_name(bot_mode mode)
{
    return mode == BOT_MODE_DEATHMATCH ? "dm" : mode == BOT_MODE_TEAM_DEATHMATCH ? "tdm" : "ctf";
}

bot_status experiment_copy(char *field, size_t size, const char *text, const char *what,
                           bot_error *error)
{
    if (strlen(text) >= size) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "%s can have at most %zu bytes: %.40s...", what,
                        size - 1, text);
    }
    bot_text_copy(field, size, text);
    return strcmp(field, text) == 0
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_ARGUMENT,
                          "%s must be UTF-8 without control characters: %s", what, field);
}

static struct change *find_setting(struct entrant *entrant, const char *name)
{
    size_t i = 0;
    while (i < entrant->setting_count && strcmp(entrant->settings[i].name, name) != 0) {
        i++;
    }
    return &entrant->settings[i];
}

bot_status entrant_set(struct entrant *entrant, const char *name, double value, bot_error *error)
{
    struct change *setting = find_setting(entrant, name);
    if (setting < entrant->settings + entrant->setting_count) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "parameter \"%s\" is set twice", name);
    }
    if (entrant->setting_count == MAX_CHANGES) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "a bot can have at most %d parameters set",
                        MAX_CHANGES);
    }
    if (!isfinite(value)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "parameter \"%s\" must be finite", name);
    }
    *setting = (struct change){.value = value};
    bot_status status =
        experiment_copy(setting->name, sizeof setting->name, name, "a parameter's name", error);
    entrant->setting_count += status == BOT_OK;
    return status;
}

bot_status experiment_set_limit(struct experiment *experiment, const char *name, double value,
                                bot_error *error)
{
    if (!bot_setting_is_limit(name)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "only limits, such as limit.reaction, can be set for all bots; not \"%s\"",
                        name);
    }
    bot_client_options options = {.settings = &(bot_setting){name, value}, 1};
    bot_status status = limits_settle(&options, error);
    struct change *limit = experiment->limits, *spare = limit + experiment->limit_count;
    while (limit < spare && strcmp(limit->name, name) != 0) {
        limit++;
    }
    if (!status) { // So it is one of the few that there are.
        bot_text_copy(limit->name, sizeof limit->name, name);
        limit->value = value;
        experiment->limit_count += limit == spare;
    }
    return status;
}

bot_status entrant_switch_off(struct entrant *entrant, const char *transitions, bot_error *error)
{
    if (entrant->off_count == MAX_CHANGES) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "a bot can have at most %d things switched off",
                        MAX_CHANGES);
    }
    bot_status status = experiment_copy(entrant->off[entrant->off_count], sizeof *entrant->off,
                                        transitions, "what is switched off", error);
    entrant->off_count += status == BOT_OK;
    return status;
}

void entrant_add_stem(struct phrase *phrase, const char *joint, const char *path)
{
    const char *end = path + strlen(path);
    while (end > path + 1 && end[-1] == '/') {
        end--;
    }
    const char *start = end;
    while (start > path && start[-1] != '/') {
        start--;
    }
    char whole[PATH_MAX];
    bool is_dots = start < end && start + strspn(start, ".") == end && end - start <= 2;
    if (is_dots && realpath(path, whole)) {
        start = strrchr(whole, '/') + 1;
        end = start + strlen(start);
    }
    const char *dot = strrchr(start, '.');
    phrase_add(phrase, "%s%.*s", joint, (int)((dot && dot > start ? dot : end) - start), start);
}

static struct phrase describe(const struct entrant *entrant)
{
    struct phrase phrase = {""};
    phrase_add(&phrase, "%s", entrant->opponent);
    entrant_add_stem(&phrase, "", entrant->bot);
    if (*entrant->machine) {
        entrant_add_stem(&phrase, " on ", entrant->machine);
    }
    for (size_t i = 0; i < entrant->setting_count; i++) {
        phrase_add(&phrase, " %s=%g", entrant->settings[i].name, entrant->settings[i].value);
    }
    for (size_t i = 0; i < entrant->off_count; i++) {
        phrase_add(&phrase, "%s %s", i ? "," : " without", entrant->off[i]);
    }
    return phrase;
}

size_t experiment_find_entrant(const struct experiment *experiment, const char *name)
{
    size_t i = 0;
    while (i < experiment->entrant_count && strcmp(experiment->entrants[i].name, name) != 0) {
        i++;
    }
    return i;
}

static bool is_taken(const struct experiment *experiment, const char *name)
{
    return experiment_find_entrant(experiment, name) < experiment->entrant_count;
}

size_t experiment_anchor(const struct experiment *experiment, enum game_id game)
{
    const struct entrant *entrants = experiment->entrants;
    size_t i = experiment_find_entrant(experiment, experiment->against);
    if (i < experiment->entrant_count && !entrant_plays(&entrants[i], game)) {
        i = 0;
        while (i < experiment->entrant_count && (*entrants[i].bot || entrants[i].game != game)) {
            i++;
        }
    }
    return i;
}

/// A name that we made up gets a number if it is taken; one that the user chose must be new.
static bot_status admit(struct experiment *experiment, const char *name, bool is_chosen,
                        bot_error *error)
{
    char *field = experiment->entrants[experiment->entrant_count].name;
    bot_text_copy(field, ENTRANT_NAME_SIZE - (is_chosen ? 0 : sizeof " #128"), name);
    if (is_chosen && is_taken(experiment, field)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "two entrants are called \"%s\"", field);
    }
    size_t length = strlen(field);
    for (int number = 2; is_taken(experiment, field); number++) {
        snprintf(field + length, ENTRANT_NAME_SIZE - length, " #%d", number);
    }
    experiment->entrant_count++;
    return BOT_OK;
}

/// `combination` counts through the sweeps' values, the last sweep's fastest.
static bot_status add_one(struct experiment *experiment, const struct entrant *base,
                          const struct sweep *sweeps, size_t sweep_count, size_t combination,
                          bot_error *error)
{
    struct entrant *entrant = &experiment->entrants[experiment->entrant_count];
    *entrant = *base;
    struct phrase name = *base->name ? (struct phrase){""} : describe(base);
    phrase_add(&name, "%s", base->name);
    if (sweep_count) {
        bot_text_copy(entrant->family, sizeof entrant->family, name.text);
    }
    for (size_t i = 0; i < sweep_count; i++) {
        size_t place = combination;
        for (size_t later = i + 1; later < sweep_count; later++) {
            place /= sweeps[later].count;
        }
        double value = sweeps[i].values[place % sweeps[i].count];
        bot_status status = entrant_set(entrant, sweeps[i].name, value, error);
        if (status != BOT_OK) {
            return status;
        }
        entrant->settings[entrant->setting_count - 1].is_swept = true;
        phrase_add(&name, " %s=%g", sweeps[i].name, value);
    }
    return admit(experiment, name.text, *base->name && !sweep_count, error);
}

bot_status experiment_add(struct experiment *experiment, const struct entrant *entrant,
                          const struct sweep *sweeps, size_t sweep_count, bot_error *error)
{
    if (!*entrant->bot == !*entrant->opponent) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "an entrant must be either a bot or one of the game's own opponents");
    }
    if (*entrant->opponent &&
        (sweep_count || entrant->setting_count || entrant->off_count || *entrant->machine)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "%s is the game's own, so it has no parameters or machine to change",
                        entrant->opponent);
    }
    size_t count = 1;
    for (size_t i = 0; i < sweep_count && count <= MAX_ENTRANTS; i++) {
        count *= sweeps[i].count;
    }
    if (count == 0 || count > MAX_ENTRANTS - experiment->entrant_count) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        count ? "an experiment can have at most %d entrants, sweeps included"
                              : "a sweep needs from 1 to %d values",
                        MAX_ENTRANTS);
    }
    bot_status status = BOT_OK;
    for (size_t i = 0; i < count && !status; i++) {
        status = add_one(experiment, entrant, sweeps, sweep_count, i, error);
    }
    return status;
}

static bot_status refuse_other_game(const struct experiment *experiment, const char *url,
                                    bot_error *error)
{
    return bot_fail(error, BOT_ERROR_ARGUMENT,
                    "%s and %s cannot be in one experiment: a plug-in mixes with no other game",
                    experiment->servers[0], url);
}

bot_status experiment_add_server(struct experiment *experiment, const char *url, bot_error *error)
{
    enum game_id game = server_game(url);
    if (game == GAME_IDS) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "a tournament starts its own games, so its server is arena:MAP, "
                        "openarena:MAP, zeroad:SCENARIO or plugin:FILE, not \"%s\"",
                        url);
    }
    if (experiment->server_count &&
        (game == GAME_ZEROAD) != (server_game(experiment->servers[0]) == GAME_ZEROAD)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "%s and %s cannot be in one experiment: 0 A.D. does not mix with shooters",
                        experiment->servers[0], url);
    }
    if (experiment->server_count &&
        (game == GAME_PLUGIN) != (server_game(experiment->servers[0]) == GAME_PLUGIN)) {
        return refuse_other_game(experiment, url, error);
    }
    if (game == GAME_PLUGIN && plugin_url_read(url, &(struct plugin_url){0}, error)) {
        return BOT_ERROR_ARGUMENT;
    }
    if (experiment->server_count == MAX_SERVERS) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "an experiment can have at most %d servers",
                        MAX_SERVERS);
    }
    bot_status status = experiment_copy(experiment->servers[experiment->server_count], PATH_MAX,
                                        url, "a server's URL", error);
    experiment->server_count += status == BOT_OK;
    return status;
}

/// A plain word may be an example or a built-in map, which a file of that name must not hide.
static void make_absolute(char *path, size_t size)
{
    char resolved[PATH_MAX];
    if (strpbrk(path, "./") && realpath(path, resolved) && strlen(resolved) < size) {
        memcpy(path, resolved, strlen(resolved) + 1);
    }
}

void experiment_resolve_paths(struct experiment *experiment)
{
    for (size_t i = 0; i < experiment->entrant_count; i++) {
        make_absolute(experiment->entrants[i].bot, PATH_MAX);
        make_absolute(experiment->entrants[i].machine, PATH_MAX);
    }
    for (size_t i = 0; i < experiment->server_count; i++) {
        if (server_game(experiment->servers[i]) == GAME_ARENA) {
            size_t length = strlen("arena:");
            make_absolute(experiment->servers[i] + length, PATH_MAX - length);
        }
        plugin_url_make_absolute(experiment->servers[i]);
    }
}

/// The arena is asked whether it has the opponent. OpenArena's characters depend on what is
/// installed, which must not decide the schedule, so any other is taken to be one of those.
static bot_status find_home(struct entrant *opponent, bot_error *error)
{
    bot_game *arena;
    bot_join_options options = {.game.opponents = "none"};
    bot_status status = bot_game_open("arena:", &options, &arena, error);
    status =
        status ? status : bot_game_add_opponent(arena, opponent->opponent, BOT_TEAM_NONE, error);
    bot_game_close(arena);
    opponent->game = status ? GAME_OPENARENA : GAME_ARENA;
    return status == BOT_ERROR_ARGUMENT ? BOT_OK : status;
}

/// Whether a bot would be alone on the game.
static bool lacks_opponent(const struct experiment *experiment, enum game_id game)
{
    size_t bots = 0, players = 0;
    for (size_t i = 0; i < experiment->entrant_count; i++) {
        bots += *experiment->entrants[i].bot != '\0';
        players += entrant_plays(&experiment->entrants[i], game);
    }
    return bots == 1 && players == 1 && experiment_count_servers(experiment, game);
}

static bot_status fill_in_opponents(struct experiment *experiment, bot_error *error)
{
    bot_status status = BOT_OK;
    for (size_t i = 0; i < experiment->entrant_count && !status; i++) {
        struct entrant *entrant = &experiment->entrants[i];
        entrant->game = server_game(experiment->servers[0]);
        if (*entrant->opponent && experiment_is_mixed(experiment)) {
            status = find_home(entrant, error);
        }
    }
    for (enum game_id game = 0; game < GAME_IDS && !status; game++) {
        if (game_kinds[game].opponent && lacks_opponent(experiment, game)) {
            struct entrant opponent = {.game = game};
            bot_text_copy(opponent.opponent, sizeof opponent.opponent, game_kinds[game].opponent);
            status = experiment_add(experiment, &opponent, NULL, 0, error);
        }
    }
    return status;
}

/// Once their paths are resolved.
static bot_status check_one_plugin(const struct experiment *experiment, bot_error *error)
{
    struct plugin_url first, other;
    for (size_t i = 1; i < experiment->server_count; i++) {
        if (!plugin_url_read(experiment->servers[0], &first, NULL) &&
            !plugin_url_read(experiment->servers[i], &other, NULL) &&
            strcmp(first.file, other.file) != 0) {
            return refuse_other_game(experiment, experiment->servers[i], error);
        }
    }
    return BOT_OK;
}

static bot_status fill_in(struct experiment *experiment, bot_error *error)
{
    bot_status status = BOT_OK;
    if (!experiment->server_count) {
        bool has_flags = experiment->mode == BOT_MODE_CAPTURE_THE_FLAG;
        status = experiment_add_server(experiment, has_flags ? "arena:forts" : "arena:yard", error);
    }
    const struct game_kind *kind = &game_kinds[server_game(experiment->servers[0])];
    status = status ? status : fill_in_opponents(experiment, error);
    experiment_resolve_paths(experiment);
    status = status ? status : check_one_plugin(experiment, error);
    int team_size = experiment->mode == BOT_MODE_DEATHMATCH ? 1 : 3;
    int64_t games = experiment->has_sprt ? 100 * DEFAULT_GAMES : DEFAULT_GAMES;
    experiment->team_size = experiment->team_size ? experiment->team_size : team_size;
    experiment->games = experiment->games ? experiment->games + experiment->games % 2 : games;
    if (!experiment->time_limit) {
        experiment->time_limit = FSM_SECONDS(kind->seconds);
    }
    return status;
}

static bot_status check_rules(const struct experiment *experiment, bot_error *error)
{
    if ((unsigned)experiment->mode > BOT_MODE_CAPTURE_THE_FLAG || experiment->score_limit < 0 ||
        !(experiment->speed >= 0) || experiment->seed > INT64_MAX) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "the mode, score limit, speed or seed is out of range");
    }
    if (experiment->time_limit < 0 || experiment->time_limit > FSM_SECONDS(MAX_GAME_SECONDS)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "a game can last at most %d s",
                        MAX_GAME_SECONDS);
    }
    if (experiment->team_size < 1 || experiment->team_size > MAX_TEAM_SIZE) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "a team can have from 1 to %d players",
                        MAX_TEAM_SIZE);
    }
    if (experiment->team_size > 1 && experiment->mode == BOT_MODE_DEATHMATCH) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "teams of %d need the mode tdm or ctf",
                        experiment->team_size);
    }
    return experiment->has_sprt ? sprt_check(&experiment->sprt, error) : BOT_OK;
}

static bot_status check_field(const struct experiment *experiment, bot_error *error)
{
    if (*experiment->against && !is_taken(experiment, experiment->against)) {
        struct phrase names = {""};
        for (size_t i = 0; i < experiment->entrant_count; i++) {
            phrase_add(&names, "%s\"%s\"", i ? ", " : "", experiment->entrants[i].name);
        }
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "no entrant is called \"%s\" to play against; there are %s",
                        experiment->against, names.text);
    }
    int64_t pairings = schedule_pairing_count(experiment);
    if (pairings == 0) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "nobody meets: that takes two entrants, of which one is a bot");
    }
    for (enum game_id game = 0; game < GAME_IDS; game++) {
        if (experiment_count_servers(experiment, game) && !schedule_pairings_on(experiment, game)) {
            return bot_fail(error, BOT_ERROR_ARGUMENT,
                            "nobody meets on %s, where \"%s\" does not play; enter one of that "
                            "game's own opponents too, such as %s",
                            game_title(game), experiment->against, game_kinds[game].opponent);
        }
    }
    if (experiment->games < 0 || experiment->games > MAX_GAMES / pairings) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "an experiment can have at most %d games in all",
                        MAX_GAMES);
    }
    if (experiment->has_sprt && experiment_is_mixed(experiment)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "the sequential test gives one verdict, and the arena and OpenArena may "
                        "disagree; test on each in an experiment of its own");
    }
    if (experiment->has_sprt && experiment->entrant_count != 2) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "the sequential test is for a duel, and there are %zu entrants",
                        experiment->entrant_count);
    }
    return BOT_OK;
}

static bot_status check_free_for_all(const struct experiment *experiment, bot_error *error)
{
    size_t own_players = 0, seats = (size_t)experiment->free_for_all;
    for (size_t i = 0; i < experiment->entrant_count; i++) {
        own_players += !*experiment->entrants[i].bot;
    }
    size_t entrants =
        experiment->stage_count ? experiment->stages->entrants : experiment->entrant_count;
    const char *fault =
        seats < 3 || seats > MAX_SIDES ? "has from 3 to 16 players"
        : seats > entrants             ? "needs at least as many entrants"
        : own_players >= seats         ? "needs fewer of the game's own players than that"
        : experiment->mode != BOT_MODE_DEATHMATCH ? "is a deathmatch"
        : *experiment->against || experiment->has_sprt
            ? "has no anchor to play against, and no sequential test"
        : experiment_is_mixed(experiment) || server_game(*experiment->servers) == GAME_ZEROAD
            ? "is played on one game, and not on 0 A.D."
            : NULL;
    return fault ? bot_fail(error, BOT_ERROR_ARGUMENT, "a free-for-all of %d %s",
                            experiment->free_for_all, fault)
                 : BOT_OK;
}

static bot_status check_stages(const struct experiment *experiment, bot_error *error)
{
    struct stage before = {1, 0};
    for (const struct stage *stage = experiment->stages;
         stage < experiment->stages + experiment->stage_count; before = *stage++) {
        if (stage->entrants <= before.entrants || stage->entrants >= experiment->entrant_count ||
            stage->games < before.games || stage->games % 2) {
            return bot_fail(error, BOT_ERROR_ARGUMENT, "its stages are out of order");
        }
    }
    return experiment->games >= before.games
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_ARGUMENT,
                          "entrants have joined it at %lld games, so it cannot have fewer",
                          (long long)before.games);
}

bot_status experiment_check(const struct experiment *experiment, bot_error *error)
{
    bot_status status = check_rules(experiment, error);
    status = status ? status : check_field(experiment, error);
    status = status ? status : check_stages(experiment, error);
    return status || !experiment->free_for_all ? status : check_free_for_all(experiment, error);
}

bot_status experiment_complete(struct experiment *experiment, bot_error *error)
{
    experiment->games = experiment->games > MAX_GAMES ? MAX_GAMES + 2 : experiment->games;
    bot_status status = fill_in(experiment, error);
    return status ? status : experiment_check(experiment, error);
}

bot_status experiment_check_search(const struct experiment *experiment, bot_error *error)
{
    if (experiment_is_mixed(experiment)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "a search has one winner, and the arena and OpenArena may disagree; "
                        "search on each alone");
    }
    return *experiment->entrants[0].bot && !experiment->has_sprt && !experiment->free_for_all
               ? BOT_OK
               : bot_fail(error, BOT_ERROR_ARGUMENT,
                          "a search needs a bot, two sides, and no sequential test");
}

size_t experiment_settings(const struct experiment *experiment, size_t entrant, size_t candidate,
                           bot_setting settings[static MAX_SETTINGS])
{
    const struct search *search = &experiment->search;
    const struct entrant *own = &experiment->entrants[entrant];
    size_t searched =
        entrant == 0 && candidate < search->candidate_count ? search->parameter_count : 0;
    size_t count = 0;
    for (; count < experiment->limit_count; count++) { // A later setting overrules them.
        settings[count] =
            (bot_setting){experiment->limits[count].name, experiment->limits[count].value};
    }
    for (size_t i = 0; i < searched; i++) {
        settings[count++] =
            (bot_setting){search->parameters[i].name, search->candidates[candidate][i]};
    }
    for (size_t i = 0; i < own->setting_count; i++) {
        if (search_find_parameter(search, own->settings[i].name) >= searched) {
            settings[count++] = (bot_setting){own->settings[i].name, own->settings[i].value};
        }
    }
    return count;
}
