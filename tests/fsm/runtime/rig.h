// Charts on a host that writes down what they log. Whatever goes wrong in here fails the test.
#ifndef TESTS_FSM_RUNTIME_RIG_H
#define TESTS_FSM_RUNTIME_RIG_H

#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>
#include <botwright/fsm/formats.h>
#include <botwright/fsm/scxml.h>

#include <string.h>

#define SCXML_WITH(attributes, body) \
    "<scxml xmlns='http://www.w3.org/2005/07/scxml' " attributes ">" body "</scxml>"
#define SCXML(body) SCXML_WITH("datamodel='ecmascript'", body)

/// One state that runs `content` on entry, and logs `expression` for each event.
#define PROBE(content, expression)         \
    SCXML("<state id='s'>"                 \
          "<onentry>" content "</onentry>" \
          "<transition event='*'><log expr=\"" expression "\"/></transition></state>")

/// What has happened since the last rig_host().
extern struct heard {
    char log[4096];                   ///< The logs' texts, joined by "|".
    char failures[4096];              ///< "line: text\n" for each, as far as there is room.
    char breakdown[FSM_MESSAGE_SIZE]; ///< Only after rig_run().
} heard;

/// `processor` may be NULL.
fsm_scxml_host *rig_host(const fsm_scxml_processor *processor);

fsm_machine *rig_read(const char *chart);

/// `host` may be NULL.
fsm_exec *rig_start(fsm_machine *machine, fsm_scxml_host *host);

/// Steps, skipping ahead, until nothing more will come by itself.
void rig_exhaust(fsm_exec *exec);

/// Posts an event, steps, and returns the log.
const char *rig_post(fsm_exec *exec, const char *name, const char *data);

/// Does all of that with a chart, cleans up, and returns what it logged until it came to rest.
const char *rig_run(const char *chart);
const char *rig_run_machine(fsm_machine *machine);

#define ASSERT_LOGS(chart, expected)                                                          \
    do {                                                                                      \
        const char *logged = rig_run(chart);                                                  \
        ck_assert_msg(strcmp(logged, expected) == 0, "logged %s\nnot    %s\n%.1000s", logged, \
                      expected, heard.failures);                                              \
    } while (0)

#endif
