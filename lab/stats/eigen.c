// Eigenvalues and eigenvectors by Jacobi's method: rotations that each clear one element off the
// diagonal, until none is left.
#include "lab/stats/eigen.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

#define MAX_SWEEPS 60

struct rotation {
    double cosine, sine;
};

static void turn(struct rotation by, double *x, double *y)
{
    double old_x = *x;
    *x = by.cosine * old_x - by.sine * *y;
    *y = by.sine * old_x + by.cosine * *y;
}

/// False if the element was negligible already.
static bool clear(struct matrix *a, struct matrix *vectors, size_t size, size_t p, size_t q)
{
    if (!(fabs(a->at[p][q]) > DBL_EPSILON * (fabs(a->at[p][p]) + fabs(a->at[q][q])))) {
        return false;
    }
    double ratio = (a->at[q][q] - a->at[p][p]) / (2 * a->at[p][q]);
    double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(ratio * ratio + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1);
    struct rotation by = {cosine, tangent * cosine};
    for (size_t i = 0; i < size; i++) {
        turn(by, &a->at[i][p], &a->at[i][q]);
        turn(by, &vectors->at[i][p], &vectors->at[i][q]);
    }
    for (size_t i = 0; i < size; i++) {
        turn(by, &a->at[p][i], &a->at[q][i]);
    }
    a->at[p][q] = a->at[q][p] = 0;
    return true;
}

void eigen_decompose(const struct matrix *symmetric, size_t size, struct eigen *eigen)
{
    struct matrix a = *symmetric;
    *eigen = (struct eigen){0};
    for (size_t i = 0; i < size; i++) {
        eigen->vectors.at[i][i] = 1;
    }
    bool has_turned = true;
    for (int sweep = 0; has_turned && sweep < MAX_SWEEPS; sweep++) {
        has_turned = false;
        for (size_t p = 0; p < size; p++) {
            for (size_t q = p + 1; q < size; q++) {
                has_turned |= clear(&a, &eigen->vectors, size, p, q);
            }
        }
    }
    for (size_t i = 0; i < size; i++) {
        eigen->values[i] = a.at[i][i];
    }
}
