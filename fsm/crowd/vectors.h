// Vectors of WIDTH bytes, in GCC's and Clang's notation. They may lie anywhere and alias anything.
#include "fsm/crowd/crowd.h"

#define VECTOR __attribute__((vector_size(WIDTH), aligned(1), may_alias))

typedef uint8_t bytes VECTOR;
typedef int32_t words VECTOR;
typedef uint32_t counts VECTOR;
typedef float reals VECTOR;
typedef uint32_t word __attribute__((aligned(1), may_alias));
