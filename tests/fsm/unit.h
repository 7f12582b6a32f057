// Short words for the stage's requests.
#ifndef TESTS_FSM_UNIT_H
#define TESTS_FSM_UNIT_H

#include "tests/fsm/stage.h"

#define TAGS(...) .tags = FSM_NAMES(__VA_ARGS__)
#define EDGE(from, to) GO(from, to, .on_request = true)
#define BOTH_WAYS(a, b) (EDGE(a, b), EDGE(b, a))
#define TRANSIT(from, to) GO(from, to, .transit = true)
#define REQUEST(...) fsm_builder_add_request(builder(), &(fsm_request_def){__VA_ARGS__})
#define SWITCH(...) fsm_builder_add_switch(builder(), &(fsm_switch_def){__VA_ARGS__})

fsm_request_id request_called(const char *name);

/// Gives whether it has arrived.
bool ask(fsm_request_type type, const char *name);
void cancel(const char *name);
void use_subset(const char *name);

/// How the requests stand, joined by "; ".
const char *standings(void);

/// The route from the present state, as the console prints it.
const char *route(const char *name);

#define EXPECT_STANDINGS(text) ck_assert_str_eq(standings(), text)
#define EXPECT_AFTER_STEP(states) \
    do {                          \
        step();                   \
        EXPECT_STATES(states);    \
    } while (0)

#endif
