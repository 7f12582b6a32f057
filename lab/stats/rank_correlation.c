// Whether two lists of figures put things in the same order.
#include "lab/stats/stats.h"

/// Counted from the middle one.
static double rank_of(const double *figures, size_t count, size_t index)
{
    double rank = 0;
    for (size_t i = 0; i < count; i++) {
        rank += ((figures[i] < figures[index]) - (figures[i] > figures[index])) / 2.0;
    }
    return rank;
}

struct estimate rank_correlation(const double *first, const double *second, size_t count)
{
    double products = 0, first_squares = 0, second_squares = 0, n = (double)count;
    for (size_t i = 0; i < count; i++) {
        double a = rank_of(first, count, i), b = rank_of(second, count, i);
        products += a * b;
        first_squares += a * a;
        second_squares += b * b;
    }
    if (count < FEWEST_RANKED || first_squares == 0 || second_squares == 0) {
        return NO_ESTIMATE;
    }
    // Fisher's interval, with Bonett and Wright's variance. So that it keeps a width, a perfect
    // order counts as one with two neighbours swapped.
    double value = products / sqrt(first_squares * second_squares);
    double most = 1 - 12 / (n * (n * n - 1)), z = atanh(fmax(-most, fmin(most, value)));
    double margin = Z_95 * sqrt((1 + value * value / 2) / (n - 3));
    return (struct estimate){value, fmin(value, tanh(z - margin)), fmax(value, tanh(z + margin))};
}
