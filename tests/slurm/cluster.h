// A real Slurm of one node, private to one test. Any failure here fails the test.
#ifndef TESTS_SLURM_CLUSTER_H
#define TESTS_SLURM_CLUSTER_H

#include "tests/support/process.h"

struct cluster {
    char folder[64]; ///< Not the test's own, whose name slurm.conf could not spell.
    struct process munged, slurmctld, slurmd;
};

/// Sets SLURM_CONF, and returns when the node takes jobs. The daemons listen on loopback alone.
void cluster_start(struct cluster *cluster);
void cluster_stop(struct cluster *cluster);

/// Runs a command until it succeeds and prints exactly `text`.
void await_answer(const char *const *args, const char *text);

#endif
