// Which of several factors a noisy response depends on, and what a change does to it.
//
// The fit is by least squares, after each block's means are taken off. Its variance is the sandwich
// estimate HC3, since a search's early trials lie both further apart and further from any parabola.
#include "lab/stats/regression.h"

#include <stdlib.h>

/// An eigenvalue below this share of the trace is a direction in which the trials do not differ.
#define NEGLIGIBLE 1e-12
/// With fewer degrees of freedom, the variance is not known well enough.
#define LEAST_FREEDOM 10

/// A trial, less the means of its block.
struct row {
    double terms[MAX_MATRIX_SIZE]; ///< Each factor, and then its square.
    double response;
    double block_leverage;
};

struct fit {
    size_t size; ///< How many terms there are.
    double freedom;
    struct matrix inverse; ///< Of the terms' sums of products.
    double slopes[MAX_MATRIX_SIZE];
    struct matrix variance; ///< Of the slopes.
};

static double term_of(const struct trial *trial, size_t term)
{
    double from_middle = trial->factors[term / 2] - 0.5;
    return term % 2 ? from_middle * from_middle : from_middle;
}

static void centre_block(const struct trial *trials, size_t count, size_t size, struct row *rows)
{
    for (size_t i = 0; i < count; i++) {
        rows[i].block_leverage = 1 / (double)count;
        for (size_t other = 0; other < count; other++) {
            rows[i].response += (trials[i].response - trials[other].response) / (double)count;
            for (size_t term = 0; term < size; term++) {
                rows[i].terms[term] +=
                    (term_of(&trials[i], term) - term_of(&trials[other], term)) / (double)count;
            }
        }
    }
}

static void add_outer_product(struct matrix *sum, const double *vector, double weight, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++) {
            sum->at[i][j] += weight * vector[i] * vector[j];
        }
    }
}

static double dot(const double *a, const double *b, size_t size)
{
    double sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

/// The pseudo-inverse, so that a factor which never varied does no harm.
static void invert_products(struct fit *fit, const struct row *rows, size_t count)
{
    struct matrix products = {0};
    double trace = 0;
    for (size_t i = 0; i < count; i++) {
        add_outer_product(&products, rows[i].terms, 1, fit->size);
        trace += dot(rows[i].terms, rows[i].terms, fit->size);
    }
    struct eigen eigen;
    eigen_decompose(&products, fit->size, &eigen);
    for (size_t k = 0; k < fit->size; k++) {
        double vector[MAX_MATRIX_SIZE];
        for (size_t i = 0; i < fit->size; i++) {
            vector[i] = eigen.vectors.at[i][k];
        }
        if (eigen.values[k] > NEGLIGIBLE * trace) {
            add_outer_product(&fit->inverse, vector, 1 / eigen.values[k], fit->size);
            fit->freedom--;
        }
    }
}

/// What one unit more of the row's response would add to each slope.
static void find_influence(const struct fit *fit, const struct row *row, double *influence)
{
    for (size_t i = 0; i < fit->size; i++) {
        influence[i] = dot(fit->inverse.at[i], row->terms, fit->size);
    }
}

static void fit_slopes(struct fit *fit, const struct row *rows, size_t count)
{
    double influence[MAX_MATRIX_SIZE], squares = 0;
    for (const struct row *row = rows; row < rows + count; row++) {
        find_influence(fit, row, influence);
        for (size_t i = 0; i < fit->size; i++) {
            fit->slopes[i] += influence[i] * row->response;
        }
        squares += row->response * row->response;
    }
    // Or in a perfect fit, errors of rounding would be held against each other.
    double least_square = NEGLIGIBLE * squares / (double)count;
    for (const struct row *row = rows; row < rows + count; row++) {
        find_influence(fit, row, influence);
        double leverage = row->block_leverage + dot(influence, row->terms, fit->size);
        double residual = row->response - dot(fit->slopes, row->terms, fit->size);
        double left_out = residual / fmax(1 - leverage, NEGLIGIBLE);
        add_outer_product(&fit->variance, influence, left_out * left_out + least_square, fit->size);
    }
}

/// Wald's test of a factor's two slopes, held against the F distribution.
static double test_factor(const struct fit *fit, size_t factor)
{
    size_t i = 2 * factor, j = i + 1;
    double x = fit->slopes[i], y = fit->slopes[j];
    double xx = fit->variance.at[i][i], xy = fit->variance.at[i][j], yy = fit->variance.at[j][j];
    double determinant = xx * yy - xy * xy;
    // A factor that had only two values has only one slope.
    double wald = determinant > sqrt(NEGLIGIBLE) * xx * yy
                      ? (yy * x * x - 2 * xy * x * y + xx * y * y) / determinant
                      : x * x / xx;
    return wald > 0 && fit->freedom >= LEAST_FREEDOM
               ? pow(1 + wald / fit->freedom, -fit->freedom / 2)
               : 1;
}

bool test_factors(const struct trial *trials, size_t count, size_t factor_count, double *p_values)
{
    struct row *rows = calloc(count + 1, sizeof *rows);
    if (!rows) {
        return false;
    }
    struct fit fit = {.size = 2 * factor_count, .freedom = (double)count};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && trials[end].block == trials[first].block) {
            end++;
        }
        centre_block(trials + first, end - first, fit.size, rows + first);
        fit.freedom--;
    }
    invert_products(&fit, rows, count);
    fit_slopes(&fit, rows, count);
    for (size_t factor = 0; factor < factor_count; factor++) {
        p_values[factor] = test_factor(&fit, factor);
    }
    free(rows);
    return true;
}

struct estimate mean_difference(const double *differences, size_t count, double least_doubt)
{
    double known = 0, mean = 0, squares = 0, doubt = least_doubt;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(differences[i])) {
            double gap = differences[i] - mean;
            mean += gap / ++known;
            squares += gap * (differences[i] - mean);
            doubt = fmax(doubt, fabs(differences[i]));
        }
    }
    if (known < 2) {
        return NO_ESTIMATE;
    }
    double variance = (squares + 2 * doubt * doubt) / (known - 1);
    double margin = student_quantile(USUAL_ERROR, known - 1) * sqrt(variance / known);
    return (struct estimate){mean, mean - margin, mean + margin};
}
