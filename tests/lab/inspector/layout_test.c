// Machines as Graphviz draws them for the page.
#include "base/base64.h"
#include "lab/inspector/inspector.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>
#include <botwright/fsm/formats.h>
#include <botwright/fsm/image.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define CHART(states) \
    "<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0'>" states "</scxml>"

/// The `key` of the layout line for a machine file with this name and text; as JSON, if no string.
static const char *lay_out(const char *name, const char *source, fsm_time patience, const char *key)
{
    fsm_machine *machine;
    fsm_error error;
    fsm_load_options options = {.bindings = &(fsm_bindings){.partial = true}};
    ck_assert_msg(!fsm_machine_read(scratch_write(name, source), &options, &machine, &error), "%s",
                  error.message);
    size_t size;
    const void *bytes = fsm_machine_image(machine, &size);
    char *image = base64_encode(bytes, size);
    json_t *recorded = json_pack("{ss ss}", "of", "units", "image", image);
    char *text = json_dumps(recorded, 0);
    json_t *line = layout_line(text, 3, &(struct layout_options){.patience = patience});
    const char *of;
    json_t *found;
    int number;
    ck_assert_msg(!json_unpack(line, "{ss si so}", "of", &of, "machine", &number, key, &found),
                  "%s", json_dumps(line, 0));
    ck_assert(strcmp(of, "units") == 0 && number == 3);
    char *json = json_dumps(found, JSON_COMPACT);
    const char *value =
        scratch_read(scratch_write("value", json ? json : json_string_value(found)), NULL);
    free(json);
    json_decref(line);
    free(text);
    json_decref(recorded);
    free(image);
    fsm_machine_release(machine);
    return value;
}

FSM_TEST(states_have_ids_and_transitions_classes)
{
    const char *svg = lay_out("a.scxml",
                              CHART("<state id='a'><state id='b'><transition event='e' target='c'/>"
                                    "</state></state><final id='c'/>"),
                              0, "svg");
    ck_assert(strncmp(svg, "<svg", 4) == 0);
    ASSERT_CONTAINS(svg, "id=\"s1\" class=\"cluster state initial\"");
    ASSERT_CONTAINS(svg, "id=\"s2\" class=\"node state initial\"");
    ASSERT_CONTAINS(svg, "id=\"s3\" class=\"node state\"");
    ASSERT_CONTAINS(svg, "class=\"edge t1\"");
}

FSM_TEST(a_chain_of_states_is_ranked_in_one_column)
{
    const char *svg = lay_out("a.scxml",
                              CHART("<state id='a'><transition event='e' target='b'/></state>"
                                    "<state id='b'/>"),
                              0, "svg");
    const char *first = strstr(strstr(svg, "id=\"s1\""), " x=");
    const char *second = strstr(strstr(svg, "id=\"s2\""), " x=");
    ck_assert_double_eq(strtod(first + 4, NULL), strtod(second + 4, NULL));
}

FSM_TEST(transitions_between_the_same_states_share_an_arrow)
{
    const char *svg = lay_out("a.scxml",
                              CHART("<state id='a'><transition event='e' target='b'/>"
                                    "<transition event='f'/><transition event='g' target='b'/>"
                                    "</state><state id='b'/>"),
                              0, "svg");
    ASSERT_CONTAINS(svg, "class=\"edge t1 t3\"");
    ASSERT_CONTAINS(svg, "class=\"edge t2\"");
}

FSM_TEST(each_parent_has_a_picture_in_which_the_others_are_folded)
{
    const char *chart = CHART("<state id='a'><state id='a1'><transition event='e' target='a2'/>"
                              "</state><state id='a2'><transition event='e' target='p1'/></state>"
                              "</state>"
                              "<parallel id='p'><state id='region'><state id='p1'/></state>"
                              "<state id='p2'/></parallel>");
    json_t *folded = json_loads(lay_out("a.scxml", chart, 0, "folded"), 0, NULL);
    const char *top, *a, *p;
    ck_assert(!json_unpack(folded, "[sss!]", &top, &a, &p));
    ASSERT_CONTAINS(top, ">a +2<");
    ASSERT_CONTAINS(top, ">p +3<");
    ASSERT_CONTAINS(top, "class=\"edge t2\"");
    ck_assert_ptr_null(strstr(top, "class=\"edge t1\""));
    ASSERT_CONTAINS(a, ">a1<");
    ASSERT_CONTAINS(a, ">p +3<");
    ASSERT_CONTAINS(p, ">a +2<");
    ASSERT_CONTAINS(p, ">p1<");
    json_decref(folded);
}

FSM_TEST(a_state_is_described_by_its_behaviour)
{
    const char *source = "return { initialState = 'a', "
                         "states = { { name = 'a', behaviour = 'dig' }, { name = 'b' } } }";
    ck_assert_str_eq(lay_out("a.fsm", source, 0, "about"), "[[\"dig\"],[\"\"]]");
}

FSM_TEST(a_hostile_name_stays_text)
{
    const char *source = "local n = '<script>\"];\\\\N &lt;' "
                         "return { initialState = n, states = { { name = n } } }";
    const char *svg = lay_out("a.fsm", source, 0, "svg");
    ASSERT_CONTAINS(svg, ">&lt;script&gt;&quot;];\\N &amp;lt;</text>");
    ck_assert_ptr_null(strstr(svg, "<script"));
}

FSM_TEST(arrows_from_everywhere_become_one_that_has_all_their_classes)
{
    char states[30000] = "<state id='dead'/>";
    char chart[sizeof states + sizeof CHART("")];
    for (int i = 0; i < 110; i++) {
        size_t size = strlen(states);
        snprintf(states + size, sizeof states - size,
                 "<state id='a%d'><transition event='x' target='dead'/>"
                 "<transition event='y' target='a%d'/></state>",
                 i, i / 2);
    }
    snprintf(chart, sizeof chart, CHART("%s"), states);
    const char *svg = lay_out("a.scxml", chart, 0, "svg");
    ASSERT_CONTAINS(svg, ">110 transitions<");
    ASSERT_CONTAINS(svg, "class=\"edge t1 t3 t5 ");
    ASSERT_CONTAINS(svg, "class=\"edge t220\"");
    ck_assert_ptr_null(strstr(svg, "class=\"edge t219\""));
}

/// The error when `script` stands in for Graphviz, or with NULL when there is none.
static const char *error_with(const char *script, fsm_time patience)
{
    if (script) {
        ck_assert_int_eq(chmod(scratch_write("dot", script), 0700), 0);
    }
    setenv("PATH", scratch_path("."), true);
    return lay_out("a.scxml", CHART("<state id='a'/>"), patience, "error");
}

FSM_TEST(a_graphviz_that_is_missing_fails_or_hangs_is_reported)
{
    ASSERT_CONTAINS(error_with(NULL, 0), "install the package graphviz");
    ASSERT_CONTAINS(error_with("#!/bin/sh\necho no fonts; exit 1\n", 0), "failed: no fonts");
    ASSERT_CONTAINS(error_with("#!/bin/sh\nread -r never\n", FSM_MS(1)), "did not lay the machine");
}

FSM_TEST(a_damaged_image_is_reported)
{
    for (const char *const *text = ARGS("{\"image\":\"AAAA\"}", "{\"image\":7}", "{"); *text;
         text++) {
        json_t *line = layout_line(*text, 0, &(struct layout_options){0});
        ASSERT_CONTAINS(json_string_value(json_object_get(line, "error")), "cannot load");
        json_decref(line);
    }
}
