// A machine of the corpus, as the product reads it, and its figures in the README's words.
#ifndef TESTS_CONFORMANCE_SUBJECT_H
#define TESTS_CONFORMANCE_SUBJECT_H

#include "tests/conformance/source.h"

struct subject {
    fsm_machine *machine; ///< NULL if the file has errors.
    fsm_error error;
    struct names unreachable; ///< As the warnings have it.
    struct source source;
};

/// `roots` may be NULL.
struct subject *subject_open(const char *path, const char *const *roots);
void subject_close(struct subject *subject);

/// The figure that a row or a column of the README's tables calls `label`.
void subject_figure(const struct subject *subject, const char *label, char figure[MAX_PHRASE]);

void subject_untagged_requests(const struct subject *subject, struct names *names);
uint32_t subject_pair_count(const struct subject *subject);

struct query {
    fsm_state_id from;
    fsm_request_id request;
    fsm_subset_id subset;
};

struct query subject_query(const struct subject *subject, const char *subset, const char *from,
                           const char *request);

/// Moves on to the next of all the queries; start from all zeros. False after the last.
bool subject_next_query(const struct subject *subject, struct query *query);

/// The engine's route, or with a `graph` that of its reading.
int32_t subject_route(const struct subject *subject, const struct graph *graph, struct query query,
                      fsm_state_id route[MAX_STATES]);

/// The same in words, with the reason if there is none.
void subject_tell_route(const struct subject *subject, const struct graph *graph,
                        struct query query, char text[MAX_PHRASE]);

#endif
