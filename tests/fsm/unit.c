#include "tests/fsm/unit.h"

#include <stdio.h>
#include <string.h>

static char words[1024];

static void add_word(const char *joint, const char *word)
{
    size_t used = strlen(words);
    snprintf(words + used, sizeof words - used, "%s%s", used ? joint : "", word);
}

fsm_request_id request_called(const char *name)
{
    fsm_request_id request = fsm_machine_find_request(fsm_exec_machine(exec()), name);
    ck_assert_uint_ne(request.index, 0);
    return request;
}

bool ask(fsm_request_type type, const char *name)
{
    bool arrived;
    ck_assert_int_eq(fsm_exec_request(exec(), request_called(name), type, &arrived), FSM_OK);
    return arrived;
}

void cancel(const char *name)
{
    fsm_exec_cancel_request(exec(), request_called(name));
}

void use_subset(const char *name)
{
    fsm_subset_id subset = fsm_machine_find_subset(fsm_exec_machine(exec()), name);
    ck_assert_int_eq(fsm_exec_set_subset(exec(), subset), FSM_OK);
}

const char *standings(void)
{
    fsm_request_report report;
    *words = '\0';
    for (uint32_t n = 0; fsm_exec_request_report(exec(), n, &report); n++) {
        char line[256];
        fsm_request_describe(exec(), &report, line, sizeof line);
        add_word("; ", line);
    }
    return words;
}

const char *route(const char *name)
{
    fsm_exec_start(exec());
    const fsm_machine *machine = fsm_exec_machine(exec());
    fsm_state_id states[16];
    int32_t length = fsm_machine_route(machine, fsm_exec_request_state(exec()),
                                       request_called(name), fsm_exec_subset(exec()), states, 16);
    *words = '\0';
    for (int32_t i = 0; i < length; i++) {
        add_word(" ", fsm_machine_state_name(machine, states[i]));
    }
    return length == FSM_NO_ROUTE ? "none" : words;
}
