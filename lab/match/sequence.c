#include "lab/match/sequence.h"

bool sequence_follow(struct sequence *sequence, const struct sprt *sprt, const struct store *store)
{
    static const char half_points_and_one[] =
        "SELECT 1 + CAST(2 * sum(points) AS INTEGER) FROM sides "
        "WHERE game IN (2 * ?1 - 1, 2 * ?1) AND bot = 1 HAVING count(*) = 2";
    sequence->state = sprt_judge(sprt, &sequence->pairs);
    while (sequence->state.verdict == SPRT_UNDECIDED) {
        int64_t found = store_number(store, half_points_and_one, sequence->length + 1);
        if (found < 1 || found > 5) {
            return false;
        }
        sequence->length++;
        sequence->pairs.counts[found - 1]++;
        sequence->state = sprt_judge(sprt, &sequence->pairs);
    }
    return true;
}
