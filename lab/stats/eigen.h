// The eigenvalues and eigenvectors of a small symmetric matrix.
#ifndef LAB_STATS_EIGEN_H
#define LAB_STATS_EIGEN_H

#include <stddef.h>

#define MAX_MATRIX_SIZE 64

struct matrix {
    double at[MAX_MATRIX_SIZE][MAX_MATRIX_SIZE];
};

struct eigen {
    double values[MAX_MATRIX_SIZE];
    struct matrix vectors; ///< Its columns, each of length 1.
};

/// Of the first `size` rows and columns.
void eigen_decompose(const struct matrix *symmetric, size_t size, struct eigen *eigen);

#endif
