// Who is who from one turn to the next. The game replaces an entity that is promoted or finished
// with a new one, and does not say so.
#ifndef CONNECTORS_ZEROAD_LINEAGE_H
#define CONNECTORS_ZEROAD_LINEAGE_H

#include "connectors/zeroad/state.h"

/// Gives each entity of `now` its former number, its stride and its ids. It needs their greatest
/// health. Returns false if memory is short.
bool za_lineage_trace(const struct za_state *before, struct za_state *now);

/// Whether `to` is a higher rank of the type `from`.
bool za_is_promotion(const char *from, const char *to);

#endif
