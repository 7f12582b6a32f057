// Our side of the comparison with pycma: ours FUNCTION DIMENSION POPULATION GENERATIONS SEEDS
#include "tests/lab/tune/noisy.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 6) {
        fputs("`make bench-cma` runs this\n", stderr);
        return EXIT_FAILURE;
    }
    printf("%g\n", noisy_median((struct noisy_problem){
                       argv[1], strtoul(argv[2], NULL, 10), strtoul(argv[3], NULL, 10),
                       strtoul(argv[4], NULL, 10), strtoul(argv[5], NULL, 10)}));
    return EXIT_SUCCESS;
}
