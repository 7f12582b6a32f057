// CMA-ES with positive weights, rank-one and rank-mu updates, and cumulative adaptation of the step
// size. The constants are the usual ones, from Hansen's "The CMA Evolution Strategy: A Tutorial".
#include "lab/tune/cma.h"

#include <math.h>
#include <stdbool.h>

#define FULL_TURN 6.283185307179586
#define LEAST_VARIANCE 1e-20

/// What follows from one generation's ranking.
struct selection {
    double weights[CMA_MAX_POPULATION]; ///< Of each point. Their sum is 1.
    double mass;                        ///< As how many points of equal weight they count.
    double step[CMA_MAX_DIMENSION];     ///< That the mean has made, in sigmas.
};

static double within_cube(double coordinate)
{
    return fmin(fmax(coordinate, 0), 1);
}

/// By Box and Muller.
double cma_draw_normal(struct rng *rng)
{
    double radius = sqrt(-2 * log(1 - (double)rng_fraction(rng)));
    return radius * cos(FULL_TURN * rng_fraction(rng));
}

static double axis_length(const struct cma *cma, size_t axis)
{
    return sqrt(fmax(cma->axes.values[axis], LEAST_VARIANCE));
}

void cma_begin(struct cma *cma)
{
    for (size_t i = 0; i < cma->dimension; i++) {
        cma->mean[i] = within_cube(cma->mean[i]);
        cma->covariance.at[i][i] = 1;
    }
}

void cma_ask(struct cma *cma)
{
    eigen_decompose(&cma->covariance, cma->dimension, &cma->axes);
    for (size_t point = 0; point < cma->population; point++) {
        double along[CMA_MAX_DIMENSION];
        for (size_t axis = 0; axis < cma->dimension; axis++) {
            along[axis] = axis_length(cma, axis) * cma_draw_normal(&cma->rng);
        }
        for (size_t i = 0; i < cma->dimension; i++) {
            double step = 0;
            for (size_t axis = 0; axis < cma->dimension; axis++) {
                step += cma->axes.vectors.at[i][axis] * along[axis];
            }
            cma->steps[point][i] = step;
            cma->points[point][i] = within_cube(cma->mean[i] + cma->sigma * step);
        }
    }
}

/// Points that are tied share the weights of their ranks.
static void weigh(const struct cma *cma, const double *fitness, struct selection *selection)
{
    double sum = 0, squares = 0;
    for (size_t point = 0; point < cma->population; point++) {
        size_t better = 0, tied = 0;
        for (size_t other = 0; other < cma->population; other++) {
            better += fitness[other] > fitness[point];
            tied += fitness[other] == fitness[point];
        }
        double weight = 0;
        for (size_t rank = better + 1; rank <= better + tied; rank++) {
            weight += fmax(0, log((double)(cma->population + 1) / 2 / (double)rank)) / (double)tied;
        }
        selection->weights[point] = weight;
        sum += weight;
        squares += weight * weight;
    }
    for (size_t point = 0; point < cma->population; point++) {
        selection->weights[point] /= sum;
    }
    selection->mass = sum * sum / squares;
}

/// The paths learn of the step that was made, or pressing on a wall would look like progress.
static void move_mean(struct cma *cma, struct selection *selection)
{
    for (size_t i = 0; i < cma->dimension; i++) {
        double step = 0;
        for (size_t point = 0; point < cma->population; point++) {
            step += selection->weights[point] * cma->steps[point][i];
        }
        double moved = within_cube(cma->mean[i] + cma->sigma * step);
        selection->step[i] = (moved - cma->mean[i]) / cma->sigma;
        cma->mean[i] = moved;
    }
}

/// Gives the step as it would be if the covariance were the identity.
static void whiten(const struct cma *cma, const double *step, double *white)
{
    const struct matrix *vectors = &cma->axes.vectors;
    for (size_t axis = 0; axis < cma->dimension; axis++) {
        double along = 0;
        for (size_t i = 0; i < cma->dimension; i++) {
            along += vectors->at[i][axis] * step[i];
        }
        for (size_t i = 0; i < cma->dimension; i++) {
            white[i] += vectors->at[i][axis] * along / axis_length(cma, axis);
        }
    }
}

/// Lets a path fade at `rate` and adds a step, so that by chance alone it keeps its variance.
static void extend(double *path, const double *step, size_t dimension, double rate, double mass)
{
    for (size_t i = 0; i < dimension; i++) {
        path[i] = (1 - rate) * path[i] + sqrt(rate * (2 - rate) * mass) * step[i];
    }
}

/// Sigma grows if the path is longer than chance would make it. True if it is far longer.
static bool adapt_sigma(struct cma *cma, const struct selection *selection)
{
    double n = (double)cma->dimension, mass = selection->mass;
    double rate = (mass + 2) / (n + mass + 5);
    double damping = 1 + rate + 2 * fmax(0, sqrt((mass - 1) / (n + 1)) - 1);
    double white[CMA_MAX_DIMENSION] = {0}, squares = 0;
    whiten(cma, selection->step, white);
    extend(cma->sigma_path, white, cma->dimension, rate, mass);
    for (size_t i = 0; i < cma->dimension; i++) {
        squares += cma->sigma_path[i] * cma->sigma_path[i];
    }
    double by_chance = sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
    double excess = sqrt(squares) / by_chance;
    cma->sigma *= exp(rate / damping * (excess - 1));
    return excess / sqrt(1 - pow(1 - rate, 2 * cma->generation)) >= 1.4 + 2 / (n + 1);
}

/// While sigma is catching up, the path waits, or the covariance would grow in its place.
static void adapt_covariance(struct cma *cma, const struct selection *selection, bool path_waits)
{
    double n = (double)cma->dimension, mass = selection->mass;
    double path_rate = (4 + mass / n) / (n + 4 + 2 * mass / n);
    double rank_one = 2 / ((n + 1.3) * (n + 1.3) + mass);
    double rank_mu = fmin(1 - rank_one, 2 * (mass - 1.75 + 1 / mass) / ((n + 2) * (n + 2) + mass));
    double kept = 1 - rank_one - rank_mu + path_waits * rank_one * path_rate * (2 - path_rate);
    double *path = cma->covariance_path;
    extend(path, selection->step, cma->dimension, path_rate, path_waits ? 0 : mass);
    for (size_t i = 0; i < cma->dimension; i++) {
        for (size_t j = 0; j <= i; j++) {
            double spread = 0;
            for (size_t point = 0; point < cma->population; point++) {
                spread += selection->weights[point] * cma->steps[point][i] * cma->steps[point][j];
            }
            cma->covariance.at[i][j] = cma->covariance.at[j][i] =
                kept * cma->covariance.at[i][j] + rank_one * path[i] * path[j] + rank_mu * spread;
        }
    }
}

void cma_tell(struct cma *cma, const double *fitness)
{
    struct selection selection = {0};
    cma->generation++;
    weigh(cma, fitness, &selection);
    move_mean(cma, &selection);
    adapt_covariance(cma, &selection, adapt_sigma(cma, &selection));
}
