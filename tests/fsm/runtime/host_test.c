// Hosts, their processors, and scripts as images store them.
#include "tests/fsm/runtime/rig.h"

#include <botwright/fsm/builder.h>

#include <stdio.h>
#include <stdlib.h>

static const char counter[] =
    SCXML("<datamodel><data id='n' expr='0'/></datamodel>"
          "<script>function next() { return ++n }</script>"
          "<state><transition event='count'><log expr='next()'/></transition>"
          "  <transition event='leak'><log expr='stray = 1'/></transition>"
          "  <transition event='peek'><log expr='typeof stray'/></transition>"
          "  <transition event='tell'><send event='count' targetexpr='_event.data'/></transition>"
          "</state>");

struct pair {
    fsm_scxml_host *host;
    fsm_exec *first, *second;
};

static struct pair pair_start(const char *chart, const fsm_scxml_processor *processor)
{
    fsm_machine *machine = rig_read(chart);
    struct pair pair = {rig_host(processor)};
    pair.first = rig_start(machine, pair.host);
    pair.second = rig_start(machine, pair.host);
    fsm_machine_release(machine);
    return pair;
}

static void pair_stop(struct pair pair)
{
    fsm_exec_destroy(pair.first);
    fsm_exec_destroy(pair.second);
    fsm_scxml_host_destroy(pair.host);
}

FSM_TEST(charts_on_one_host_have_their_own_variables)
{
    struct pair pair = pair_start(counter, NULL);
    rig_post(pair.first, "count", NULL);
    rig_post(pair.first, "count", NULL);
    rig_post(pair.second, "count", NULL);
    rig_post(pair.first, "leak", NULL);
    rig_post(pair.second, "peek", NULL);
    ck_assert_str_eq(rig_post(pair.first, "peek", NULL), "1|2|1|1|undefined|number");
    pair_stop(pair);
}

FSM_TEST(charts_on_one_host_send_to_one_another)
{
    struct pair pair = pair_start(counter, NULL);
    ck_assert_str_eq(rig_post(pair.first, "tell", "#_scxml_2"), "");
    rig_exhaust(pair.second);
    ck_assert_str_eq(heard.log, "1");
    pair_stop(pair);
}

FSM_TEST(a_reset_forgets_the_variables)
{
    struct pair pair = pair_start(counter, NULL);
    rig_post(pair.first, "count", NULL);
    fsm_exec_reset(pair.first);
    ck_assert_str_eq(rig_post(pair.first, "count", NULL), "1|1");
    pair_stop(pair);
}

FSM_TEST(a_chart_runs_without_a_host)
{
    fsm_machine *machine =
        rig_read(SCXML("<state><transition event='hit' cond='_event.data.damage > 9' "
                       "target='dead'/></state><final id='dead'/>"));
    fsm_exec *exec = rig_start(machine, NULL);
    rig_post(exec, "hit", "{\"damage\": 9}");
    ck_assert(!fsm_exec_final_state(exec).index);
    rig_post(exec, "hit", "{\"damage\": 10}");
    ck_assert(fsm_exec_final_state(exec).index);
    fsm_exec_destroy(exec);
    fsm_machine_release(machine);
}

FSM_TEST(odd_event_data_is_only_text)
{
    struct pair pair = pair_start(PROBE("", "_event.data"), NULL);
    rig_post(pair.first, "e", "\xff bad");
    rig_post(pair.first, "e", "<open>");
    rig_post(pair.first, "e", "<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>");
    fsm_exec_post(pair.first, &(fsm_event){"e", "1); throw (1", .note = "99999:short"});
    rig_exhaust(pair.first);
    ck_assert_str_eq(heard.log, "\xef\xbf\xbd bad|<open>|<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>|"
                                "1); throw (1");
    pair_stop(pair);
}

static fsm_status send_by_radio(const fsm_scxml_message *message, void *user, fsm_error *error)
{
    if (strcmp(message->target, "base") != 0) {
        *error = (fsm_error){FSM_ERROR_UNKNOWN, "out of range"};
        return error->status;
    }
    ck_assert_uint_eq(message->param_count, 1);
    snprintf(user, 64, "%s %s=%s", message->event, message->params[0].name,
             message->params[0].value);
    return FSM_OK;
}

FSM_TEST(a_processor_gets_a_message_when_its_delay_is_over)
{
    char sent[64] = "";
    const fsm_scxml_processor radio = {"urn:radio", "radio", "radio:", send_by_radio, sent};
    struct pair pair =
        pair_start(PROBE("<send type='radio' target='base' event='seen' delay='1s'>"
                         "  <param name='at' expr='[1, 2]'/></send>"
                         "<send type='urn:radio' target='moon' event='seen' delay='2s'/>",
                         "_event.name + ' ' + _event.data"),
                   &radio);
    ck_assert_str_eq(sent, "");
    rig_exhaust(pair.first);
    ck_assert_str_eq(sent, "seen at=[1,2]");
    ck_assert_str_eq(heard.log, "error.communication cannot send to \"moon\": out of range");
    pair_stop(pair);
}

FSM_TEST(a_delivered_message_reaches_only_its_session)
{
    const fsm_scxml_processor radio = {"urn:radio", "radio", "radio:", send_by_radio};
    struct pair pair = pair_start(
        PROBE("", "[_ioprocessors.radio.location, _event.origintype, _event.data, _event.raw]"),
        &radio);
    const fsm_scxml_param params[] = {{"n", "2"}, {"who", "a  b"}};
    const fsm_scxml_message message = {"e", .params = params, .param_count = 2, .raw = "beep"};
    ck_assert_int_eq(fsm_scxml_host_deliver(pair.host, "3", &message), FSM_ERROR_UNKNOWN);
    ck_assert_int_eq(fsm_scxml_host_deliver(pair.host, "2", &message), FSM_OK);
    rig_exhaust(pair.first);
    rig_exhaust(pair.second);
    ck_assert_str_eq(heard.log, "[\"radio:2\",\"urn:radio\",{\"n\":2,\"who\":\"a  b\"},\"beep\"]");
    pair_stop(pair);
}

/// A machine of one state that has this script for every purpose.
static fsm_machine *forge(const char *script)
{
    const fsm_bindings bindings = {.language = fsm_scxml_language()};
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_bind(builder, &bindings);
    fsm_builder_set_language(builder, bindings.language->name, script);
    fsm_builder_add_state(builder,
                          &(fsm_state_def){"s", .entry_script = script, .exit_script = script});
    fsm_builder_add_transition(builder,
                               &(fsm_transition_def){"s", .event = "e", .when.script = script});
    fsm_builder_set_initial(builder, "s");
    fsm_machine *machine;
    fsm_error error;
    ck_assert_msg(fsm_builder_finish(builder, &machine, &error) == FSM_OK, "%s", error.message);
    fsm_builder_destroy(builder);
    return machine;
}

FSM_TEST(a_script_of_another_version_is_refused)
{
    ck_assert_str_eq(rig_run_machine(forge("<v1><log label='ok'/></v1>")), "ok|ok");
    ck_assert_str_eq(rig_run_machine(forge("<v2><log label='ok'/></v2>")), "");
    ASSERT_CONTAINS(heard.failures, "comes from a later release");
}

FSM_TEST(a_forged_finalize_cannot_cancel_its_own_invocation)
{
    rig_run_machine(forge("<v1><invoke><finalize><uninvoke/></finalize>"
                          "<content>&lt;scxml>&lt;final/>&lt;/scxml></content></invoke></v1>"));
    ASSERT_CONTAINS(heard.failures, "<finalize> cannot invoke");
}

static uint32_t draw(uint32_t *seed, size_t count)
{
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 8) % (uint32_t)count;
}

#define PICK(seed, list) (list)[draw(seed, sizeof(list) / sizeof *(list))]

static void write_nonsense(FILE *out, uint32_t *seed, int depth)
{
    static const char *const tags[] = {
        "block",  "assign",   "send", "raise", "if",      "else",  "script", "log",     "foreach",
        "cancel", "uninvoke", "once", "data",  "declare", "chart", "invoke", "content", "param",
    };
    static const char *const names[] = {"id",   "expr",  "cond",   "event",      "location", "name",
                                        "item", "array", "target", "idlocation", "delayexpr"};
    static const char *const values[] = {"", "x", "[1]", "#_internal", "_event", "(", "this"};
    const char *tag = PICK(seed, tags);
    fprintf(out, "<%s", tag);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (draw(seed, 3) == 0) {
            fprintf(out, " %s='%s'", names[i], PICK(seed, values));
        }
    }
    fputs(">", out);
    for (uint32_t left = depth ? draw(seed, 4) : 0; left > 0; left--) {
        write_nonsense(out, seed, depth - 1);
    }
    fprintf(out, "</%s>", tag);
}

FSM_TEST(nonsense_in_a_script_spoils_only_itself)
{
    for (uint32_t round = 0, seed = 1; round < 60; round++) {
        char *script;
        size_t size;
        FILE *out = open_memstream(&script, &size);
        fputs("<v1>", out);
        for (int i = 0; i < 20; i++) {
            write_nonsense(out, &seed, 2);
        }
        fputs("<log label='end'/></v1>", out);
        fclose(out);
        ASSERT_CONTAINS(rig_run_machine(forge(script)), "end");
        free(script);
    }
}
