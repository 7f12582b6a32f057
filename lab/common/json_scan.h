// Finding the members of a JSON object in its text, which is far quicker than parsing it all. The
// text may hold anything, but must have a terminator.
#ifndef LAB_COMMON_JSON_SCAN_H
#define LAB_COMMON_JSON_SCAN_H

#include <jansson.h>

/// Where the value of one of an object's own keys begins, or NULL. `object` may be NULL.
const char *scan_for_member(const char *object, const char *key);

/// That value, for the caller to release. NULL if it is missing or malformed.
json_t *scan_and_parse(const char *object, const char *key);

/// The next comma or closing bracket that lies in no string, array or object; or `end`.
const char *scan_to_member_end(const char *at, const char *end);

#endif
