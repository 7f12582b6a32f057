// Spearman's rank correlation and its interval.
#include "base/random.h"
#include "lab/stats/stats.h"

#include <botwright/fsm/check.h>

FSM_TEST(only_the_order_counts_and_ties_share_their_ranks)
{
    const double rising[] = {1, 2, 3, 4, 5, 6};
    struct estimate alike = rank_correlation(rising, (double[]){-9, 0, 1, 2, 50, 900}, 6);
    ck_assert(alike.value == 1 && alike.high == 1 && alike.low < 0.5);
    ck_assert_double_eq_tol(rank_correlation(rising, (double[]){2, 1, 4, 3, 6, 5}, 6).value,
                            1 - 36.0 / 210, 1e-12);
    ck_assert_double_eq_tol(rank_correlation(rising, (double[]){1, 1, 1, 0, 0, 0}, 6).value,
                            -sqrt(13.5 / 17.5), 1e-12);
    ck_assert(isnan(rank_correlation(rising, rising, 5).value));
    ck_assert(isnan(rank_correlation(rising, (double[6]){0}, 6).value));
}

FSM_TEST(unrelated_orders_seldom_seem_related)
{
    struct rng rng = {1};
    int misses = 0;
    for (int trial = 0; trial < 2000; trial++) {
        double lists[2][12];
        for (int i = 0; i < 24; i++) {
            lists[i % 2][i / 2] = rng_fraction(&rng);
        }
        struct estimate found = rank_correlation(lists[0], lists[1], 12);
        misses += found.low > 0 || found.high < 0;
    }
    ck_assert(misses > 20 && misses < 110);
}
