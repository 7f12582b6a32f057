// Shorthand for the protocol's tables of fields: {"health", AT(bot_self, health), INTEGER}.
#ifndef CONNECTORS_HTTP_FIELDS_H
#define CONNECTORS_HTTP_FIELDS_H

#include "connectors/http/record.h"

#include <limits.h>

#define AT(type, member) offsetof(type, member)

#define WORDS(...) FIELD_WORD, .words = ((const char *const[]){__VA_ARGS__, NULL})
#define TEAM WORDS("none", "red", "blue")
#define TEXT(size) FIELD_TEXT, size
#define INTEGERS(count) FIELD_INT, count, INT_MIN, INT_MAX
#define INTEGER INTEGERS(0)

#endif
