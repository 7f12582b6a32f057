// What Pogamut's Java client demands of a server. It shares no code with the server or connector.
#ifndef TESTS_CONNECTORS_GAMEBOTS_STRICT_H
#define TESTS_CONNECTORS_GAMEBOTS_STRICT_H

/// The first rule that all a server sent to one bot breaks, and the line; or "". It lasts until the
/// next call.
const char *strict_fault(const char *stream);

#define ASSERT_STRICT(stream) ck_assert_str_eq(strict_fault(stream), "")

#endif
