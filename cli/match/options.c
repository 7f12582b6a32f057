#include "cli/match/options.h"

#include "base/c_locale.h"
#include "lab/match/experiment_file.h"
#include "lab/match/store.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/// Two numbers with `joint` between them. Leaves them as they are if the option is absent.
static void option_two(const struct arguments *arguments, const char *name, char joint,
                       const char *example, double *first, double *second)
{
    const char *given = option_text(arguments, name);
    char text[BOT_NAME_SIZE];
    bot_text_copy(text, sizeof text, given);
    char *middle = strchr(text, joint);
    if (middle) {
        *middle++ = '\0';
    }
    if (given && !(middle && parse_number(text, first) && parse_number(middle, second))) {
        usage_error(arguments->command, "--%s takes two numbers, as in %s, not \"%s\"", name,
                    example, given);
    }
}

struct shard shard_option(const struct arguments *arguments)
{
    double index = 1, count = 1;
    option_two(arguments, "shard", '/', "2/8", &index, &count);
    if (!(1 <= index && index <= count && count <= MAX_SHARDS) || index != floor(index) ||
        count != floor(count)) {
        usage_error(arguments->command, "--shard takes I/N, with I from 1 to N and N up to %d",
                    MAX_SHARDS);
    }
    return (struct shard){(int)index, (int)count};
}

const char *stored_inputs_path(const struct arguments *arguments)
{
    const char *results = option_text(arguments, "db"), *operand = arguments->operands[0];
    if (arguments->operand_count == 0) {
        return results;
    }
    bool carries_on = is_same_file(operand, results) || option_text(arguments, "shard") ||
                      is_same_file(operand, option_text(arguments, "besides"));
    return arguments->operand_count == 1 && store_is_database(operand) && carries_on ? operand
                                                                                     : NULL;
}

static bot_status read_stored(const struct arguments *arguments, const char *path,
                              struct experiment *experiment, bot_error *error)
{
    if (!store_is_database(path)) {
        usage_error(
            arguments->command,
            "match needs a BOT or an experiment file, since %s has no experiment to carry on with",
            path);
    }
    struct store store;
    struct fingerprints fingerprints = {0};
    bot_status status = store_open(&store, path, error);
    status = status ? status : store_read_identity(&store, experiment, &fingerprints, error);
    if (!status && !stored_inputs_path(arguments)) {
        store_locate_files(&store, experiment);
    }
    json_decref(fingerprints.parameters);
    store_close(&store);
    return status;
}

/// Any file that is no bot. A bare word is rather an example's name.
static bool is_experiment_file(const char *path)
{
    const char *extension = strrchr(path, '.');
    struct stat info;
    if (stat(path, &info) != 0) {
        return extension && strcmp(extension, ".experiment") == 0;
    }
    return !S_ISDIR(info.st_mode) && strpbrk(path, "./") &&
           !(extension && (strcmp(extension, ".c") == 0 || strcmp(extension, ".so") == 0));
}

static bot_status read_operands(const struct arguments *arguments, struct experiment *experiment,
                                bot_error *error)
{
    if (arguments->operand_count == 0) {
        return read_stored(arguments, option_text(arguments, "db"), experiment, error);
    }
    if (arguments->operand_count == 1 && store_is_database(arguments->operands[0])) {
        return read_stored(arguments, arguments->operands[0], experiment, error);
    }
    if (arguments->operand_count == 1 && is_experiment_file(arguments->operands[0])) {
        return experiment_read_file(experiment, arguments->operands[0], error);
    }
    for (int i = 0; i < arguments->operand_count; i++) {
        if (is_experiment_file(arguments->operands[i])) {
            usage_error(arguments->command, "%s is no bot; an experiment file must stand alone",
                        arguments->operands[i]);
        }
        if (experiment_add_spec(experiment, arguments->operands[i], error) != BOT_OK) {
            usage_error(arguments->command, "%s", error->message);
        }
    }
    return BOT_OK;
}

static bot_status read_opponents(const char *list, struct experiment *experiment, bot_error *error)
{
    bot_status status = BOT_OK;
    for (const char *at = strcmp(list, "none") != 0 ? list : ""; *at && !status; at += *at == ',') {
        struct entrant entrant = {0};
        at += strspn(at, " ");
        int length = (int)strcspn(at, ",");
        char name[BOT_TEXT_SIZE];
        snprintf(name, sizeof name, "%.*s", length, at);
        at += length;
        status =
            experiment_copy(entrant.opponent, sizeof entrant.opponent, name, "an opponent", error);
        status = status ? status : experiment_add(experiment, &entrant, NULL, 0, error);
    }
    return status;
}

static bot_status read_lists(const struct arguments *arguments, struct experiment *experiment,
                             bot_error *error)
{
    bot_status status = BOT_OK;
    experiment->server_count *= !option_text(arguments, "server");
    for (int i = 0; i < arguments->option_count && !status; i++) {
        const char *name = arguments->options[i].name, *value = arguments->options[i].value;
        if (strcmp(name, "server") == 0) {
            status = experiment_add_server(experiment, value, error);
        } else if (strcmp(name, "opponents") == 0) {
            status = read_opponents(value, experiment, error);
        } else if (strcmp(name, "against") == 0) {
            status =
                experiment_copy(experiment->against, ENTRANT_NAME_SIZE, value, "a name", error);
        }
    }
    return status;
}

static void read_rules(const struct arguments *arguments, struct experiment *experiment)
{
    experiment->mode =
        (bot_mode)option_choice(arguments, "mode", "dm|tdm|ctf", (int)experiment->mode);
    experiment->team_size = (int)option_integer(arguments, "team-size", 1, MAX_TEAM_SIZE,
                                                (uint64_t)experiment->team_size);
    experiment->games =
        (int64_t)option_integer(arguments, "games", 1, MAX_GAMES, (uint64_t)experiment->games);
    experiment->seed = option_integer(arguments, "seed", 0, INT64_MAX, experiment->seed);
    experiment->time_limit = FSM_SECONDS(option_number(arguments, "seconds", 0.01, MAX_GAME_SECONDS,
                                                       fsm_time_seconds(experiment->time_limit)));
    experiment->score_limit = (int)option_integer(arguments, "score-limit", 1, MAX_SCORE_LIMIT,
                                                  (uint64_t)experiment->score_limit);
    experiment->speed = option_number(arguments, "speed", 0.01, 100000, experiment->speed);

    struct sprt *sprt = &experiment->sprt;
    if (!experiment->has_sprt && (option_text(arguments, "sprt") || option_text(arguments, "elo") ||
                                  option_text(arguments, "errors"))) {
        experiment->has_sprt = true;
        *sprt = SPRT_DEFAULT;
    }
    option_two(arguments, "elo", ',', "0,30", &sprt->elo0, &sprt->elo1);
    option_two(arguments, "errors", ',', "0.05,0.05", &sprt->alpha, &sprt->beta);
}

bot_status experiment_from_arguments(const struct arguments *arguments,
                                     struct experiment *experiment, bot_error *error)
{
    bot_status status = read_operands(arguments, experiment, error);
    if (status != BOT_OK) {
        return status;
    }
    read_rules(arguments, experiment);
    int64_t asked = experiment->games;
    if (read_lists(arguments, experiment, error) || experiment_complete(experiment, error)) {
        usage_error(arguments->command, "%s", error->message);
    }
    if (asked % 2) {
        fail("games come in pairs, so there will be %lld", (long long)experiment->games);
    }
    return BOT_OK;
}
