// Keeps slow and idle callers from holding a server's connections. Any thread may call it.
//
// To show a caller out is to shut its socket down. The server then finds it ended, and closes it.
#ifndef CONNECTORS_NET_CONNECTION_LIMITS_H
#define CONNECTORS_NET_CONNECTION_LIMITS_H

#include <botwright/bot/base.h>

struct doorman;
struct visit;

/// Starts a thread that shows out whoever has used up `patience`. NULL if it cannot.
struct doorman *doorman_create(size_t most_visits, fsm_time patience);

/// Once every visit has ended. Accepts NULL.
void doorman_destroy(struct doorman *doorman);

/// Starts a caller's clock. If that makes one too many, the one with the least time left is shown
/// out. NULL if memory is short, and then it is this one.
struct visit *visit_begin(struct doorman *doorman, int socket);

/// Before its socket is closed.
void visit_end(struct visit *visit);

/// Gives it the whole of the patience anew.
void visit_renew(struct visit *visit);

/// From the one call to the other the caller waits for the server: its clock stands still, and it
/// is not shown out.
void visit_hold(struct visit *visit);
void visit_resume(struct visit *visit);

#endif
