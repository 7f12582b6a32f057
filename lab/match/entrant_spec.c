// An entrant as the command line spells it: "guard:off=Flee",
// "follower:distance=100/200,name=near".
#include "lab/match/experiment.h"

#include "lab/base/number.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct draft {
    struct entrant entrant;
    struct sweep sweeps[MAX_SWEEPS];
    size_t sweep_count;
};

static bot_status read_numbers(struct draft *draft, const char *key, char *values, bot_error *error)
{
    struct sweep sweep = {0};
    for (char *value = values, *next; value; value = next) {
        if ((next = strchr(value, '/'))) {
            *next++ = '\0';
        }
        if (sweep.count == MAX_ENTRANTS) {
            return bot_fail(error, BOT_ERROR_ARGUMENT, "a sweep has at most %d values",
                            MAX_ENTRANTS);
        }
        if (!parse_number(value, &sweep.values[sweep.count++])) {
            return bot_fail(error, BOT_ERROR_ARGUMENT,
                            "%s takes a number, or several as in 1/2/3, not \"%s\"", key, value);
        }
    }
    if (sweep.count == 1) {
        return entrant_set(&draft->entrant, key, sweep.values[0], error);
    }
    if (draft->sweep_count == MAX_SWEEPS) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "at most %d parameters can be swept at once",
                        MAX_SWEEPS);
    }
    struct sweep *kept = &draft->sweeps[draft->sweep_count++];
    *kept = sweep;
    return experiment_copy(kept->name, sizeof kept->name, key, "a parameter's name", error);
}

static bot_status read_change(struct draft *draft, char *key, bot_error *error)
{
    struct entrant *entrant = &draft->entrant;
    char *value = strchr(key, '=');
    if (!value || value == key || !value[1]) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "expected KEY=VALUE, not \"%s\"", key);
    }
    *value++ = '\0';
    return !strcmp(key, "name")
               ? experiment_copy(entrant->name, sizeof entrant->name, value, "a name", error)
           : !strcmp(key, "machine")
               ? experiment_copy(entrant->machine, sizeof entrant->machine, value, "a path", error)
           : !strcmp(key, "off") ? entrant_switch_off(entrant, value, error)
                                 : read_numbers(draft, key, value, error);
}

/// The colon that ends the bot, if any: the last before the first "=". A path may hold both.
static char *find_colon(char *spec)
{
    char *colon = NULL;
    for (char *at = spec; *at && *at != '='; at++) {
        colon = *at == ':' ? at : colon;
    }
    return access(spec, F_OK) == 0 ? NULL : colon;
}

static bot_status read_spec(struct draft *draft, char *spec, bot_error *error)
{
    char *changes = find_colon(spec);
    if (changes) {
        *changes++ = '\0';
    }
    bot_status status = experiment_copy(draft->entrant.bot, PATH_MAX, spec, "a path", error);
    for (char *next; changes && !status; changes = next) {
        if ((next = strchr(changes, ','))) {
            *next++ = '\0';
        }
        status = read_change(draft, changes, error);
    }
    return status;
}

bot_status experiment_add_spec(struct experiment *experiment, const char *spec, bot_error *error)
{
    struct draft *draft = calloc(1, sizeof *draft);
    char *copy = strdup(spec);
    bot_error fault = {BOT_ERROR_MEMORY, "out of memory"};
    bool is_added =
        draft && copy && !read_spec(draft, copy, &fault) &&
        !experiment_add(experiment, &draft->entrant, draft->sweeps, draft->sweep_count, &fault);
    free(draft);
    free(copy);
    return is_added ? BOT_OK : bot_fail(error, fault.status, "%.200s: %s", spec, fault.message);
}
