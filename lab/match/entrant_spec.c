// An entrant as the command line spells it: "guard:off=Flee",
// "follower:distance=100/200,name=near".
#include "lab/match/experiment.h"

#include "base/c_locale.h"
#include "lab/play/loader.h"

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

/// The last `mark` in the text, or its end, before which stands the path of a file. NULL if none.
static char *end_of_path(char *text, char mark)
{
    for (char *end = text + strlen(text); end > text; end--) {
        char kept = *end;
        *end = '\0';
        bool is_path = (!kept || kept == mark) && access(text, F_OK) == 0;
        *end = kept;
        if (is_path) {
            return end;
        }
    }
    return NULL;
}

/// A path may hold colons and equals signs. If it names no file, it ends with the last colon before
/// the first "=".
static char *end_of_bot(char *spec)
{
    char *end = end_of_path(spec, ':'), *colon = spec + strlen(spec);
    for (char *at = spec; *at && *at != '='; at++) {
        colon = *at == ':' ? at : colon;
    }
    return end ? end : colon;
}

/// A path, a name or a state may hold commas. So only one that a "KEY=" follows ends the change.
static char *end_of_change(char *change)
{
    static const char machine[] = "machine=";
    char *end = strncmp(change, machine, strlen(machine)) == 0
                    ? end_of_path(change + strlen(machine), ',')
                    : NULL;
    for (char *comma = change; !end && (comma = strchr(comma, ',')); comma++) {
        end = comma[1 + strcspn(comma + 1, ",=/")] == '=' ? comma : NULL;
    }
    return end ? end : change + strlen(change);
}

/// Ends the text there, and returns what follows, or NULL.
static char *split_at(char *end)
{
    bool goes_on = *end;
    *end = '\0';
    return goes_on ? end + 1 : NULL;
}

static bot_status read_spec(struct draft *draft, char *spec, bot_error *error)
{
    char *changes = split_at(end_of_bot(spec));
    bot_status status = snprintf(draft->entrant.bot, PATH_MAX, "%s", spec) < PATH_MAX
                            ? BOT_OK
                            : bot_fail(error, BOT_ERROR_ARGUMENT, "the path is too long");
    bot_files_prefer_own("", draft->entrant.bot);
    for (char *next; changes && !status; changes = next) {
        next = split_at(end_of_change(changes));
        status = read_change(draft, changes, error);
    }
    return status;
}

static bot_status add_draft(const struct draft *draft, struct experiment *experiment,
                            bot_error *error)
{
    char storable[PATH_MAX]; // Any path will do to play a bot, but not to be kept in JSON.
    bot_status status = experiment_copy(storable, PATH_MAX, draft->entrant.bot, "a path", error);
    return status ? status
                  : experiment_add(experiment, &draft->entrant, draft->sweeps, draft->sweep_count,
                                   error);
}

static bot_status copy_draft(const struct draft *draft, struct entrant *entrant, bot_error *error)
{
    *entrant = draft->entrant;
    return draft->sweep_count
               ? bot_fail(error, BOT_ERROR_ARGUMENT, "only `match` can sweep; give %s one value",
                          draft->sweeps->name)
               : BOT_OK;
}

/// Fills in the one entrant; or, if that is NULL, adds to the experiment.
static bot_status take_spec(const char *spec, struct experiment *experiment,
                            struct entrant *entrant, bot_error *error)
{
    struct draft *draft = calloc(1, sizeof *draft);
    char *copy = strdup(spec);
    bot_error fault = {BOT_ERROR_MEMORY, "out of memory"};
    bool is_taken =
        draft && copy && !read_spec(draft, copy, &fault) &&
        !(entrant ? copy_draft(draft, entrant, &fault) : add_draft(draft, experiment, &fault));
    free(draft);
    free(copy);
    return is_taken ? BOT_OK : bot_fail(error, fault.status, "%.200s: %s", spec, fault.message);
}

bot_status experiment_add_spec(struct experiment *experiment, const char *spec, bot_error *error)
{
    return take_spec(spec, experiment, NULL, error);
}

bot_status entrant_from_spec(struct entrant *entrant, const char *spec, bot_error *error)
{
    return take_spec(spec, NULL, entrant, error);
}
