// How many standard errors an interval must reach, to miss the truth only so often.
#ifndef LAB_STATS_QUANTILE_H
#define LAB_STATS_QUANTILE_H

/// The distance from 0 beyond which, on both sides together, lies the share `error` of a standard
/// normal distribution: 1.96 for 0.05.
double normal_quantile(double error);

/// Likewise for Student's t. More than 100 degrees of `freedom` count as 100, which errs wide.
double student_quantile(double error, double freedom);

#endif
