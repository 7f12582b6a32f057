// By how much one entrant's win rate exceeds another's, from their difference in each round.
//
// Luck that both had cancels out. The interval is Student's, but as in Wilson's the variance is
// that at the value on trial: it grows on the side where the differences have their tail.
#include "lab/stats/stats.h"

void differences_add(struct differences *differences, double difference)
{
    differences->count++;
    differences->sum += difference;
    differences->squares += difference * difference;
    differences->cubes += difference * difference * difference;
}

struct confidence confidence_of(double rounds, double error)
{
    return (struct confidence){rounds, normal_quantile(error),
                               student_quantile(error, fmax(1, rounds - 1))};
}

double difference_margin(const struct differences *differences, struct confidence confidence,
                         double swing, double end)
{
    double count = differences->count, mean = differences->sum / count, room = fabs(end - mean);
    if (count < 2) {
        return room;
    }
    double squares = fmax(0, differences->squares - mean * differences->sum);
    double cubes = differences->cubes - mean * (3 * squares + mean * differences->sum);
    double growth = squares > 0 ? fmax(0, end * cubes / squares) : 0;
    // Solves margin^2 = scale * (variance + growth * margin).
    double scale = confidence.student * confidence.student / count, half = scale * growth / 2;
    double seen = half + sqrt(half * half + scale * squares / (count - 1));
    double z2 = confidence.normal * confidence.normal;
    double unseen = room * z2 / (count / swing + z2);
    return fmin(room, fmax(seen, unseen));
}

struct estimate rate_difference(const struct differences *differences)
{
    if (differences->count == 0) {
        return NO_ESTIMATE;
    }
    struct confidence confidence = confidence_of(differences->count, USUAL_ERROR);
    double mean = differences->sum / differences->count;
    return (struct estimate){mean, mean - difference_margin(differences, confidence, 1, -1),
                             mean + difference_margin(differences, confidence, 1, 1)};
}
