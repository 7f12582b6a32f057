#include "lab/match/latecomers.h"

#include "bot/errors.h"

#include <stdlib.h>
#include <string.h>

/// An entrant with all that the roster has of it.
struct place {
    struct entrant entrant;
    struct compiled_bot compiled;
    char hash[HASH_SIZE];
    json_t *parameters;
};

static void vacate(struct roster *roster, const struct experiment *experiment, size_t index,
                   struct place *place)
{
    json_t *parameters = roster->fingerprints.parameters;
    *place = (struct place){experiment->entrants[index], roster->inputs.bots[index],
                            .parameters = json_incref(json_array_get(parameters, index))};
    memcpy(place->hash, roster->fingerprints.bots[index], HASH_SIZE);
    roster->inputs.bots[index] = (struct compiled_bot){0};
}

/// Undoes that.
static void put_back(struct roster *roster, struct experiment *experiment, size_t index,
                     struct place *place)
{
    compiled_bot_free(&roster->inputs.bots[index]);
    experiment->entrants[index] = place->entrant;
    roster->inputs.bots[index] = place->compiled;
    memcpy(roster->fingerprints.bots[index], place->hash, HASH_SIZE);
    json_array_set(roster->fingerprints.parameters, index, place->parameters);
    place->compiled = (struct compiled_bot){0};
}

static bool plays_alike(const struct roster *roster, size_t index, const struct place *before)
{
    const struct entrant *now = &roster->experiment->entrants[index];
    bool is_alike =
        !strcmp(roster->fingerprints.bots[index], before->hash) &&
        json_equal(json_array_get(roster->fingerprints.parameters, index), before->parameters) &&
        now->off_count == before->entrant.off_count;
    for (size_t i = 0; is_alike && i < now->off_count; i++) {
        is_alike = !strcmp(now->off[i], before->entrant.off[i]);
    }
    return is_alike;
}

static bot_status make_place(struct roster *roster, struct experiment *experiment,
                             const struct entrant *entrant, size_t index, bot_error *error)
{
    if (index < experiment->entrant_count) {
        return *experiment->entrants[index].bot
                   ? BOT_OK
                   : bot_fail(error, BOT_ERROR_ARGUMENT,
                              "\"%s\" is the name of the game's own player", entrant->name);
    }
    if (index == MAX_ENTRANTS) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "an experiment can have at most %d entrants",
                        MAX_ENTRANTS);
    }
    experiment->entrant_count++;
    return json_array_append_new(roster->fingerprints.parameters, json_object())
               ? out_of_memory(error)
               : BOT_OK;
}

static bot_status admit(struct tournament *tournament, struct roster *roster,
                        struct experiment *experiment, const struct entrant *entrant,
                        bool is_replaced[static MAX_ENTRANTS], bot_error *error)
{
    size_t index = experiment_find_entrant(experiment, entrant->name);
    bool is_new = index == experiment->entrant_count;
    bot_status status = make_place(roster, experiment, entrant, index, error);
    if (status) {
        return status;
    }
    struct place before;
    vacate(roster, experiment, index, &before);
    experiment->entrants[index] = *entrant;
    json_object_del(roster->set_aside, entrant->name);
    status = roster_take_entrant(roster, index, error);
    status = status ? status : tournament_try_entrant(tournament, roster, index, error);
    if (!status && roster_is_set_aside(roster, index)) {
        put_back(roster, experiment, index, &before);
        experiment->entrant_count -= is_new;
        json_array_remove(roster->fingerprints.parameters, experiment->entrant_count);
    } else if (!status && (is_new || !plays_alike(roster, index, &before))) {
        struct phrase line = {""};
        phrase_add(&line, is_new ? "%s joins" : "%s has changed, and plays its games again",
                   entrant->name);
        tournament->notice(line.text, tournament->user);
        is_replaced[index] = !is_new;
    }
    compiled_bot_free(&before.compiled);
    json_decref(before.parameters);
    return status;
}

bot_status latecomers_admit(struct tournament *tournament, struct roster *roster,
                            struct experiment *experiment, const struct experiment *given,
                            bot_error *error)
{
    struct stage so_far = {
        experiment->entrant_count,
        store_number(tournament->store, "SELECT definition ->> 'games' FROM experiment", 0)};
    bool is_replaced[MAX_ENTRANTS] = {0};
    bot_status status = BOT_OK;
    roster->options.may_set_aside = true;
    for (size_t i = 0; i < given->entrant_count; i++) {
        roster_keep_secret(roster, given->entrants[i].bot);
    }
    for (size_t i = 0; i < given->entrant_count && !status; i++) {
        status = admit(tournament, roster, experiment, &given->entrants[i], is_replaced, error);
    }
    if (experiment->entrant_count > so_far.entrants) {
        experiment->stages[experiment->stage_count++] = so_far;
        experiment->games = so_far.games;
    }
    status = status ? status : experiment_check(experiment, error);
    return status ? status
                  : store_revise(tournament->store, experiment, &roster->fingerprints,
                                 &roster->inputs, is_replaced, error);
}
