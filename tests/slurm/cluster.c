#define _GNU_SOURCE // NOLINT: for unshare() and sethostname()
#include "tests/slurm/cluster.h"

#include "tests/support/results.h"

#include <arpa/inet.h>
#include <check.h>
#include <netdb.h>
#include <poll.h>
#include <pwd.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct path {
    char text[128];
};

static struct path inside(const struct cluster *cluster, const char *name)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", cluster->folder, name);
    return path;
}

void await_answer(const char *const *args, const char *text)
{
    // The test's own time limit bounds the wait.
    for (;; poll(NULL, 0, 100)) {
        struct process process = process_run(args, NULL);
        if (process.status == 0 && strcmp(process.out, text) == 0) {
            return;
        }
    }
}

/// NoInAddrAny makes the daemons listen on the address of the host's name, wherever that is.
static void make_host_local(void)
{
    char name[256] = "";
    gethostname(name, sizeof name - 1);
    const struct hostent *host = gethostbyname(name);
    if (!host || memcmp(host->h_addr_list[0], "\177\0\0\1", 4) != 0) {
        ck_assert_msg(unshare(CLONE_NEWUTS) == 0 && sethostname("localhost", 9) == 0,
                      "Slurm would listen on the address of \"%s\", which is not 127.0.0.1; as "
                      "root the tests can take a host name of their own",
                      name);
    }
}

static void find_free_ports(int ports[2])
{
    int sockets[2];
    for (int i = 0; i < 2; i++) {
        struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        sockets[i] = socket(AF_INET, SOCK_STREAM, 0);
        ck_assert(sockets[i] >= 0 && bind(sockets[i], (struct sockaddr *)&address, size) == 0 &&
                  getsockname(sockets[i], (struct sockaddr *)&address, &size) == 0);
        ports[i] = ntohs(address.sin_port);
    }
    close(sockets[0]);
    close(sockets[1]);
}

static void configure(const struct cluster *cluster)
{
    const char *folder = cluster->folder, *user = getpwuid(getuid())->pw_name;
    int ports[2];
    find_free_ports(ports);
    struct path path = inside(cluster, "slurm.conf");
    FILE *file = fopen(path.text, "w");
    ck_assert_ptr_nonnull(file);
    fputs("ClusterName=test\n"
          "SlurmctldHost=localhost(127.0.0.1)\n"
          "CommunicationParameters=NoCtldInAddrAny,NoInAddrAny\n"
          "AuthType=auth/munge\n"
          "ProctrackType=proctrack/linuxproc\n"
          "TaskPlugin=task/none\n"
          "MpiDefault=none\n"
          "MailProg=/bin/true\n"
          "SelectType=select/cons_tres\n"
          "SelectTypeParameters=CR_CPU\n"
          "SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0\n"
          "SlurmdParameters=config_overrides\n"
          "NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4\n"
          "PartitionName=all Nodes=node Default=YES State=UP\n",
          file);
    fprintf(file, "SlurmctldPort=%d\nSlurmdPort=%d\n", ports[0], ports[1]);
    fprintf(file, "SlurmUser=%s\nSlurmdUser=%s\n", user, user);
    fprintf(file, "AuthInfo=socket=%s/munge.socket\n", folder);
    fprintf(file, "StateSaveLocation=%s/state\nSlurmdSpoolDir=%s/spool\n", folder, folder);
    fprintf(file, "SlurmctldPidFile=%s/slurmctld.pid\nSlurmdPidFile=%s/slurmd.pid\n", folder,
            folder);
    ck_assert_int_eq(fclose(file), 0);
    setenv("SLURM_CONF", path.text, 1);
}

static void start_munge(struct cluster *cluster)
{
    struct path key = inside(cluster, "munge.key"), socket = inside(cluster, "munge.socket");
    struct path pid = inside(cluster, "munge.pid"), seed = inside(cluster, "munge.seed");
    run_to_status(0, ARGS("/usr/sbin/mungekey", "--create", "--keyfile", key.text));
    cluster->munged =
        process_start(ARGS("/usr/sbin/munged", "--foreground", "--key-file", key.text, "--socket",
                           socket.text, "--pid-file", pid.text, "--seed-file", seed.text),
                      NULL);
    process_await(&cluster->munged, "work thread");
}

static void assert_on_loopback(const struct process *daemon)
{
    char owner[32];
    snprintf(owner, sizeof owner, "pid=%d,", (int)daemon->pid);
    char *sockets = strdup(run_to_status(0, ARGS("ss", "-Hltunp")).out);
    int count = 0;
    for (const char *line = strtok(sockets, "\n"); line; line = strtok(NULL, "\n")) {
        if (strstr(line, owner)) {
            ASSERT_CONTAINS(line, " 127.0.0.1:");
            count++;
        }
    }
    free(sockets);
    ck_assert_int_gt(count, 0);
}

void cluster_start(struct cluster *cluster)
{
    *cluster = (struct cluster){"/tmp/botwright-slurm.XXXXXX"};
    ck_assert(mkdtemp(cluster->folder) && chmod(cluster->folder, 0755) == 0);
    make_host_local();
    configure(cluster);
    start_munge(cluster);
    cluster->slurmctld = process_start(ARGS("/usr/sbin/slurmctld", "-D"), NULL);
    process_await(&cluster->slurmctld, "Running as primary controller");
    cluster->slurmd = process_start(ARGS("/usr/sbin/slurmd", "-D", "-N", "node"), NULL);
    process_await(&cluster->slurmd, "slurmd started");
    await_answer(ARGS("sinfo", "--noheader", "--format=%T"), "idle\n");
    assert_on_loopback(&cluster->slurmctld);
    assert_on_loopback(&cluster->slurmd);
}

void cluster_stop(struct cluster *cluster)
{
    process_finish(&cluster->slurmd, SIGTERM);
    process_finish(&cluster->slurmctld, SIGTERM);
    process_finish(&cluster->munged, SIGTERM);
    run_to_status(0, ARGS("rm", "-r", cluster->folder));
}
