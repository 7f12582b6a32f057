// Taking rights away from this process and all that it starts, for good. It needs no root:
// Landlock guards the files, seccomp the system calls, and resource limits the rest.
#ifndef OS_SANDBOX_SANDBOX_H
#define OS_SANDBOX_SANDBOX_H

#include "os/failure.h"

#include <stddef.h>

struct sandbox {
    /// Files and folders that it may read, besides the system's libraries. Those that are missing
    /// are passed over.
    const char *const *readable;
    size_t readable_count;
    /// NULL for a process that only computes: it can use the descriptors that it has, and start no
    /// program, process or thread. Otherwise it may run the system's compiler, and write here.
    const char *workshop;
    size_t memory;        ///< Bytes of address space that a process may have, beyond this one's.
    size_t file_size;     ///< In the workshop.
    unsigned cpu_seconds; ///< For each process.
};

/// Whether this kernel can do it.
struct os_failure sandbox_check(void);

/// For a process with one thread. After a failure it may be confined in part, and must run nothing.
struct os_failure sandbox_enter(const struct sandbox *sandbox);

#endif
