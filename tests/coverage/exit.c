// `make coverage` links this in place of _exit(), which would lose the counts of a process.
#include <unistd.h>

void __gcov_dump(void);
_Noreturn void __real__exit(int status);
_Noreturn void __wrap__exit(int status);

void __wrap__exit(int status)
{
    close(STDERR_FILENO); // A confined bot can write no counts, and would seem to complain of that.
    __gcov_dump();
    __real__exit(status);
}
