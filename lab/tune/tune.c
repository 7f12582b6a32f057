// Searching a bot's parameters: asking CMA-ES for candidates, having them played, and telling it
// how they did.
//
// Its state is never stored. Every run goes through all the generations from the first, and finds
// in the store those games that an earlier run has played.
#include "lab/tune/tune.h"

#include "base/c_locale.h"
#include "bot/errors.h"
#include "lab/tune/cma.h"

#include <string.h>

#define FIRST_SIGMA 0.3
#define DIGITS 3            ///< A value is played to a thousandth of its range, or finer.
#define AVERAGED_SHARE 4    ///< The winner comes from the last of so many parts of the generations.
#define WEIGHT_OF_LEAD 1e-4 ///< Against a point. It only breaks ties.

_Static_assert(MAX_SEARCHED <= CMA_MAX_DIMENSION && MAX_POPULATION <= CMA_MAX_POPULATION,
               "CMA-ES has room for any search");

struct tuning {
    struct experiment *experiment;
    struct search *search;
    struct tournament *tournament;
    const struct slurm_request *request;
    struct cma cma;
    double winner[MAX_SEARCHED]; ///< A point in the unit cube, once all the generations are in.
};

/// A number that reads well, and that a bot's float holds as it is written.
static double value_at(const struct search_parameter *parameter, double place)
{
    double range = parameter->high - parameter->low;
    double unit = pow(10, floor(log10(range)) - DIGITS);
    double value = round((parameter->low + place * range) / unit) * unit;
    value = place <= 0 ? parameter->low : place >= 1 ? parameter->high : value;
    return shortest_decimal((float)fmin(fmax(value, parameter->low), parameter->high)) + 0.0;
}

static void add_candidate(struct search *search, const double *point)
{
    double *values = search->candidates[search->candidate_count++];
    for (size_t i = 0; i < search->parameter_count; i++) {
        values[i] = value_at(&search->parameters[i], point[i]);
    }
}

/// The store gets the new candidates, or vouches that it has the same ones.
static bot_status play_candidates(const struct tuning *tuning, bot_error *error)
{
    struct tournament *tournament = tuning->tournament;
    const struct roster *roster = tournament->setup.roster;
    bot_status status = store_claim(tournament->store, tuning->experiment, &roster->fingerprints,
                                    &roster->inputs, error);
    return status                         ? status
           : tuning->request->shard_count ? slurm_play(tournament, tuning->request, error)
                                          : tournament_play(tournament, error);
}

/// How each did beside the others of its block, which had the same luck.
static void compare_within_block(const struct search *search, const struct mean_result *results,
                                 double *fitness)
{
    double weight_of_lead = strcmp(search->goal, DEFAULT_GOAL) == 0 ? WEIGHT_OF_LEAD : 0;
    for (size_t i = 0; i < BLOCK_SIZE; i++) {
        double sum = 0;
        for (size_t other = 0; other < BLOCK_SIZE; other++) {
            double ahead = results[i].value - results[other].value +
                           weight_of_lead * (results[i].lead - results[other].lead);
            sum += isfinite(ahead) ? ahead / BLOCK_SIZE : 0;
        }
        fitness[i] = search->is_minimised ? -sum : sum;
    }
}

/// Each forfeit puts a candidate below all that have fewer.
static void punish_forfeits(const struct mean_result *results, size_t count, double *fitness)
{
    double reach = 1;
    for (size_t i = 0; i < count; i++) {
        reach = fmax(reach, fabs(fitness[i]));
    }
    for (size_t i = 0; i < count; i++) {
        fitness[i] -= (double)results[i].forfeits * 3 * reach;
    }
}

static bot_status judge_generation(struct tuning *tuning, bot_error *error)
{
    const struct search *search = tuning->search;
    struct pair_result *pairs;
    bot_status status = tune_read_pairs(tuning->tournament->store, search,
                                        search->candidate_count - search->population,
                                        search->candidate_count, &pairs, error);
    if (status == BOT_OK) {
        struct mean_result results[MAX_POPULATION] = {0};
        double fitness[MAX_POPULATION] = {0};
        for (size_t i = 0; i < search->population; i++) {
            results[i] = tune_mean_result(pairs + (int64_t)i * search->pairs, search->pairs);
        }
        for (size_t i = 0; i < search->population; i += BLOCK_SIZE) {
            compare_within_block(search, results + i, fitness + i);
        }
        punish_forfeits(results, search->population, fitness);
        cma_tell(&tuning->cma, fitness);
    }
    free(pairs);
    return status;
}

static bool is_short(const struct tournament *tournament)
{
    return tournament->done < tournament->total;
}

/// A misspelt goal should not keep the corrected one out of the database. But Slurm's folder would
/// outlast it.
static bot_status check_goal(const struct tuning *tuning, bot_error *error)
{
    struct store *store = tuning->tournament->store;
    bot_status status = tune_check_goal(store, tuning->search, error);
    store->is_new =
        status == BOT_ERROR_NOT_FOUND && store->was_new && !tuning->request->shard_count;
    return status;
}

static bot_status play_generation(struct tuning *tuning, bot_error *error)
{
    cma_ask(&tuning->cma);
    for (size_t i = 0; i < tuning->search->population; i++) {
        add_candidate(tuning->search, tuning->cma.points[i]);
    }
    bot_status status = play_candidates(tuning, error);
    if (status != BOT_OK || is_short(tuning->tournament)) {
        return status;
    }
    status = tuning->cma.generation ? BOT_OK : check_goal(tuning, error);
    return status ? status : judge_generation(tuning, error);
}

static bot_status play_final(const struct tuning *tuning, bot_error *error)
{
    struct search *search = tuning->search;
    add_candidate(search, tuning->winner);
    double *start = search->candidates[search->candidate_count++];
    for (size_t i = 0; i < search->parameter_count; i++) {
        start[i] = search->parameters[i].start;
    }
    return play_candidates(tuning, error);
}

static void begin(struct tuning *tuning)
{
    struct search *search = tuning->search;
    struct cma *cma = &tuning->cma;
    cma->dimension = search->parameter_count;
    cma->population = search->population;
    cma->sigma = FIRST_SIGMA;
    cma->rng.state = tuning->experiment->seed;
    for (size_t i = 0; i < search->parameter_count; i++) {
        const struct search_parameter *parameter = &search->parameters[i];
        cma->mean[i] = (parameter->start - parameter->low) / (parameter->high - parameter->low);
    }
    cma_begin(cma);
    search->candidate_count = 0;
}

static bot_status play_all(struct tuning *tuning, bot_error *error)
{
    const struct search *search = tuning->search;
    // The best candidate was mostly the luckiest. The mean is steadier, and several more so.
    size_t averaged = (search->generations + AVERAGED_SHARE - 1) / AVERAGED_SHARE;
    for (size_t left = search->generations; left > 0; left--) {
        bot_status status = play_generation(tuning, error);
        if (status != BOT_OK || is_short(tuning->tournament)) {
            return status;
        }
        for (size_t i = 0; left <= averaged && i < search->parameter_count; i++) {
            tuning->winner[i] += tuning->cma.mean[i] / (double)averaged;
        }
    }
    return play_final(tuning, error);
}

bot_status tune_play(struct experiment *experiment, struct tournament *tournament,
                     const struct slurm_request *request, bot_error *error)
{
    struct tuning *tuning = calloc(1, sizeof *tuning);
    if (!tuning) {
        return out_of_memory(error);
    }
    tuning->experiment = experiment;
    tuning->search = &experiment->search;
    tuning->tournament = tournament;
    tuning->request = request;
    begin(tuning);
    bot_status status = play_all(tuning, error);
    free(tuning);
    return status;
}
