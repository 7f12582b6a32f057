// Experiment files, and experiments as a database holds them. No game is played.
#include "lab/match/experiment.h"
#include "lab/match/schedule.h"
#include "tests/fuzz/target.h"

#include <stdlib.h>
#include <string.h>

/// What is accepted must come back from the database, and have games between its own entrants.
static void use(struct experiment *experiment)
{
    int64_t count = schedule_game_count(experiment);
    for (int64_t game = count; game > 0; game /= 3) {
        struct fixture fixture = schedule_fixture(experiment, game);
        FUZZ_REQUIRE(fixture.sides[0] < experiment->entrant_count &&
                     fixture.sides[1] < experiment->entrant_count);
    }
    FUZZ_REQUIRE(shard_game_count(experiment, (struct shard){2, 3}) <= count);
    json_t *stored = experiment_to_json(experiment);
    bot_error error;
    memset(experiment, 0, sizeof *experiment);
    FUZZ_REQUIRE(stored && experiment_from_json(stored, experiment, &error) == BOT_OK);
    FUZZ_REQUIRE(schedule_game_count(experiment) == count);
    json_decref(stored);
}

static struct experiment *blank(void)
{
    static struct experiment experiment;
    return memset(&experiment, 0, sizeof experiment);
}

static bool run(struct fuzz_input input)
{
    struct experiment *experiment = blank();
    bot_error error;
    json_t *json = json_loadb((const char *)input.bytes, input.size, 0, NULL);
    bool is_read = json ? !experiment_from_json(json, experiment, &error)
                        : !experiment_read_file(experiment, fuzz_file(input), &error) &&
                              !experiment_complete(experiment, &error);
    json_decref(json);
    if (is_read) {
        use(experiment);
    }
    return is_read;
}

static void sow(void (*keep)(struct fuzz_input seed))
{
    keep(fuzz_text(
        "version 1\nsprt 0 20 0.05 0.05\nbot guard\n machine examples/01-guard/guard.fsm\n"
        "bot follower\n"));
    struct experiment *experiment = blank();
    FUZZ_REQUIRE(!experiment_read_file(experiment, "tests/samples/version-1.experiment", NULL) &&
                 !experiment_complete(experiment, NULL));
    json_t *json = experiment_to_json(experiment);
    char *text = json_dumps(json, JSON_COMPACT);
    keep(fuzz_text(text));
    free(text);
    json_decref(json);
}

FUZZ_TARGET(experiment, run, sow, .files = "tests/samples/*.experiment examples/*/*.experiment",
            .words = "\xEF\xBB\xBF \xC3\xA9 -> .. limit.view ctf openarena: zeroad: http://")
