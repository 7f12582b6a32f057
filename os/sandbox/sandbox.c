#define _GNU_SOURCE // NOLINT: for O_PATH and syscall()
#include "os/sandbox/sandbox.h"

#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define MOST_DESCRIPTORS 64

// Files

#define FILE_RIGHTS (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE)
#define READING (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define RUNNING (READING | LANDLOCK_ACCESS_FS_EXECUTE)
#define TRUNCATING (1U << 14) // which older headers have no name for
#define WRITING                                                              \
    (READING | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG | \
     LANDLOCK_ACCESS_FS_REMOVE_FILE | TRUNCATING)

static const char *const libraries[] = {"/lib",       "/lib64",         "/usr/lib",
                                        "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"};
static const char *const compiler_files[] = {
    "/bin", "/usr/bin", "/usr/libexec", "/usr/include", "/usr/local/bin", "/usr/local/include"};

static long landlock_version(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

static bool grant(int ruleset, const char *const *paths, size_t count, uint64_t rights)
{
    bool is_granted = true;
    for (size_t i = 0; is_granted && i < count; i++) {
        struct stat info;
        int file = open(paths[i], O_PATH | O_CLOEXEC);
        if (file >= 0) {
            bool is_folder = fstat(file, &info) == 0 && S_ISDIR(info.st_mode);
            struct landlock_path_beneath_attr rule = {is_folder ? rights : rights & FILE_RIGHTS,
                                                      file};
            is_granted =
                !syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
            close(file);
        }
    }
    return is_granted;
}

/// This also keeps it out of other processes' memory and descriptors.
static bool restrict_files(const struct sandbox *sandbox)
{
    // The first version knows 13 rights, and each of the next two one more.
    long version = landlock_version();
    struct landlock_ruleset_attr all = {(1U << (version < 3 ? 12 + version : 15)) - 1};
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &all, sizeof all, 0);
    const char *workshop = sandbox->workshop;
    bool is_restricted =
        ruleset >= 0 && grant(ruleset, sandbox->readable, sandbox->readable_count, READING) &&
        grant(ruleset, libraries, COUNT_OF(libraries), workshop ? RUNNING : READING) &&
        (!workshop || (grant(ruleset, compiler_files, COUNT_OF(compiler_files), RUNNING) &&
                       grant(ruleset, &workshop, 1, WRITING & all.handled_access_fs))) &&
        !syscall(SYS_landlock_restrict_self, ruleset, 0);
    if (ruleset >= 0) {
        close(ruleset);
    }
    return is_restricted;
}

// System calls

// clang-format off
/// None of these waits for time to pass, so a process that is asleep can only be stuck.
static const int for_computing[] = {
    SCMP_SYS(read), SCMP_SYS(readv), SCMP_SYS(pread64), SCMP_SYS(write), SCMP_SYS(writev),
    SCMP_SYS(lseek), SCMP_SYS(close), SCMP_SYS(fstat), SCMP_SYS(newfstatat), SCMP_SYS(getdents64),
    SCMP_SYS(access), SCMP_SYS(faccessat), SCMP_SYS(readlink), SCMP_SYS(readlinkat),
    SCMP_SYS(getcwd), SCMP_SYS(brk), SCMP_SYS(munmap), SCMP_SYS(mremap),
    SCMP_SYS(mprotect), SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn),
    SCMP_SYS(sigaltstack), SCMP_SYS(getpid), SCMP_SYS(gettid), SCMP_SYS(gettimeofday),
    SCMP_SYS(time), SCMP_SYS(getrandom), SCMP_SYS(sysinfo), SCMP_SYS(exit), SCMP_SYS(exit_group),
};

/// What a process may raise. Any that stops or kills it would seem to have come from outside.
static const int own_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS, SIGXCPU};

/// A compiler runs no code of the entry's, and what it needs varies. So it is only refused what
/// would reach beyond the process, and what Landlock does not cover.
static const int not_for_compiling[] = {
    SCMP_SYS(socket), SCMP_SYS(io_uring_setup), SCMP_SYS(kill), SCMP_SYS(tkill), SCMP_SYS(tgkill),
    SCMP_SYS(rt_sigqueueinfo), SCMP_SYS(rt_tgsigqueueinfo), SCMP_SYS(pidfd_open), SCMP_SYS(ptrace),
    SCMP_SYS(process_vm_readv), SCMP_SYS(process_vm_writev), SCMP_SYS(setsid), SCMP_SYS(setpgid),
    SCMP_SYS(truncate), SCMP_SYS(chmod), SCMP_SYS(fchmodat), SCMP_SYS(chown), SCMP_SYS(lchown),
    SCMP_SYS(fchownat), SCMP_SYS(utimensat), SCMP_SYS(setxattr), SCMP_SYS(lsetxattr),
};
// clang-format on

static int add_rules(scmp_filter_ctx filter, uint32_t action, const int *calls, size_t count)
{
    int fault = 0;
    for (size_t i = 0; !fault && i < count; i++) {
        fault = seccomp_rule_add(filter, action, calls[i], 0);
    }
    return fault;
}

static int allow_raising(scmp_filter_ctx filter, int signal)
{
    struct scmp_arg_cmp self = SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t)getpid());
    int fault = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(kill), 2, self,
                                 SCMP_A1(SCMP_CMP_EQ, (scmp_datum_t)signal));
    return fault ? fault
                 : seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(tgkill), 2, self,
                                    SCMP_A2(SCMP_CMP_EQ, (scmp_datum_t)signal));
}

static int allow_computing(scmp_filter_ctx filter)
{
    const struct {
        int call;
        struct scmp_arg_cmp condition;
    } in_part[] = {
        {SCMP_SYS(openat), {2, SCMP_CMP_MASKED_EQ, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY}},
        {SCMP_SYS(fcntl), {1, SCMP_CMP_EQ, F_GETFL}},
        {SCMP_SYS(futex), {1, SCMP_CMP_EQ, FUTEX_WAKE_PRIVATE}},
        // Shared memory stays while one page of it is mapped, so it would escape the limit.
        {SCMP_SYS(mmap), {3, SCMP_CMP_MASKED_EQ, MAP_SHARED, 0}},
        {SCMP_SYS(mmap), {3, SCMP_CMP_MASKED_EQ, MAP_ANONYMOUS, 0}},
        {SCMP_SYS(clock_gettime), {0, SCMP_CMP_LE, CLOCK_TAI}}, // not another process's
    };
    int fault = add_rules(filter, SCMP_ACT_ALLOW, for_computing, COUNT_OF(for_computing));
    for (size_t i = 0; !fault && i < COUNT_OF(in_part); i++) {
        fault = seccomp_rule_add(filter, SCMP_ACT_ALLOW, in_part[i].call, 1, in_part[i].condition);
    }
    for (size_t i = 0; !fault && i < COUNT_OF(own_signals); i++) {
        fault = allow_raising(filter, own_signals[i]);
    }
    return fault;
}

/// A call that is refused fails with EPERM.
static bool restrict_calls(bool compiles)
{
    const uint32_t refuse = SCMP_ACT_ERRNO(EPERM);
    scmp_filter_ctx filter = seccomp_init(compiles ? SCMP_ACT_ALLOW : refuse);
    int fault = !filter ? -ENOMEM
                : compiles
                    ? add_rules(filter, refuse, not_for_compiling, COUNT_OF(not_for_compiling))
                    : allow_computing(filter);
    fault = fault ? fault : seccomp_load(filter);
    seccomp_release(filter);
    errno = -fault;
    return !fault;
}

// Resources

/// Zero if that cannot be told.
static rlim_t address_space(void)
{
    char pages[64] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (file) {
        (void)!fgets(pages, sizeof pages, file);
        fclose(file);
    }
    return strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

/// It never raises one.
static bool limit(__rlimit_resource_t resource, rlim_t most)
{
    struct rlimit now;
    getrlimit(resource, &now);
    most = most < now.rlim_max ? most : now.rlim_max;
    return setrlimit(resource, &(struct rlimit){most, most}) == 0;
}

static bool restrict_resources(const struct sandbox *sandbox)
{
    rlim_t memory = sandbox->memory + address_space();
    return limit(RLIMIT_CORE, 0) && limit(RLIMIT_FSIZE, sandbox->file_size) &&
           limit(RLIMIT_CPU, sandbox->cpu_seconds) && limit(RLIMIT_SIGPENDING, MOST_DESCRIPTORS) &&
           (sandbox->workshop || limit(RLIMIT_NOFILE, MOST_DESCRIPTORS)) &&
           limit(RLIMIT_AS, memory);
}

struct os_failure sandbox_check(void)
{
    return landlock_version() < 1
               ? os_fail("this kernel has no Landlock (%s), which takes Linux 5.13 or later with "
                         "\"landlock\" among its security modules",
                         strerror(errno))
               : OS_OK;
}

struct os_failure sandbox_enter(const struct sandbox *sandbox)
{
    struct os_failure failure = sandbox_check();
    const char *step = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ? "give up privileges"
                       : *failure.message                          ? NULL
                       : !restrict_resources(sandbox)              ? "limit resources"
                       : !restrict_files(sandbox)                  ? "restrict files with Landlock"
                       : !restrict_calls(sandbox->workshop)        ? "filter calls with seccomp"
                                                                   : NULL;
    return step ? os_fail("cannot %s: %s", step, strerror(errno)) : failure;
}
