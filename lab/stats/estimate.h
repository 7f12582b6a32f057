// A figure with its uncertainty.
#ifndef LAB_STATS_ESTIMATE_H
#define LAB_STATS_ESTIMATE_H

#include <math.h>

/// How often an interval may miss, or a report claim something false.
#define USUAL_ERROR 0.05

/// 95% of a normal distribution lies within so many standard deviations of its mean.
#define Z_95 1.959963984540054

struct estimate {
    double value;
    double low, high; ///< The interval: of 95%, unless another error was asked for.
};

#define NO_ESTIMATE ((struct estimate){NAN, NAN, NAN})

#endif
