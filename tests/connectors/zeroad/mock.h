// Stands in for 0 A.D. by playing a tape of exchanges with the real game. Each request must be the
// one on the tape, byte for byte.
//
// A tape is a series of lines ["PATH","BODY",SIZE], each followed by the SIZE bytes of the reply
// and a newline. Under `make record-zeroad` the mock passes requests on to a real game, and writes
// it.
#ifndef TESTS_CONNECTORS_ZEROAD_MOCK_H
#define TESTS_CONNECTORS_ZEROAD_MOCK_H

#include "tests/support/zeroad.h"

#define MOCK_HEAD "HTTP/1.1 200 OK\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n"

enum mishap {
    MISHAP_NONE,
    MISHAP_CUT,     ///< Only `kept` bytes are sent, or with 0 all up to the middle of the body.
    MISHAP_PAUSE,   ///< The reply comes, a fifth of a second late.
    MISHAP_DEATH,   ///< Nothing is sent.
    MISHAP_SILENCE, ///< Nor is the connection closed.
    MISHAP_FLOOD,   ///< The reply has no end.
    MISHAP_EDIT,    ///< In the whole HTTP reply, the first `part` is `changed`.
};

/// What goes wrong with a reply. Unless that is a pause or the game restarts, no request may
/// follow.
struct fault {
    enum mishap mishap;
    const char *path;
    int skipped; ///< So many requests for that path go well first.
    const char *part, *changed;
    size_t kept;
    bool restarts; ///< The tape then plays from its start.
};

struct mock;

struct mock *mock_start(const char *tape, struct fault fault);

/// "zeroad://127.0.0.1:PORT/SCENARIO", which lasts until the next call.
const char *mock_url(struct mock *mock, const char *scenario);

/// While recording, does running_game_call(). Otherwise what came of it is on the tape.
void mock_meddle(struct mock *mock, uint32_t entity, const char *component, const char *call);

/// The body of the latest step.
const char *mock_orders(struct mock *mock);

/// Fails the test unless the tape has been played to its end, or to the fault.
void mock_stop(struct mock *mock);

#endif
