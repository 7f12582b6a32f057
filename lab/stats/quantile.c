// How many standard errors an interval must reach, to miss the truth only so often.
#include "lab/stats/stats.h"

#include <math.h>

#define BISECTIONS 48
#define RIGHT_ANGLE 1.5707963267948966
#define MAX_DEVIATIONS 10
#define MAX_FREEDOM 100

double normal_quantile(double error)
{
    double low = 0, high = MAX_DEVIATIONS;
    for (int round = 0; round < BISECTIONS; round++) {
        double middle = (low + high) / 2;
        *(erfc(middle / sqrt(2)) > error ? &low : &high) = middle;
    }
    return high;
}

/// The share of Student's distribution within sqrt(freedom) * tan(angle) of 0. For whole degrees of
/// freedom it is a finite series in the cosine's odd or even powers.
static double student_share(double angle, int freedom)
{
    double cosine = cos(angle), term = freedom % 2 ? cosine : 1, sum = 0;
    for (int power = freedom % 2; power < freedom - 1; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / RIGHT_ANGLE : sin(angle) * sum;
}

double student_quantile(double error, double freedom)
{
    int degrees = (int)fmin(freedom, MAX_FREEDOM);
    double low = 0, high = RIGHT_ANGLE;
    for (int round = 0; round < BISECTIONS; round++) {
        double middle = (low + high) / 2;
        *(student_share(middle, degrees) < 1 - error ? &low : &high) = middle;
    }
    return sqrt(degrees) * tan(high);
}
