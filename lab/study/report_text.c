// A recording's report in words.
#include "lab/common/json_fields.h"
#include "lab/live/tally.h"
#include "lab/study/report.h"

#include <math.h>

static void print_heading(const json_t *list, const char *whose, const char *what, FILE *out)
{
    fprintf(out, "\n%s%s:%s\n", what, whose, json_array_size(list) ? "" : " none");
}

static void print_machine(const json_t *part, const char *title, const char *whose, FILE *out)
{
    fprintf(out, "\n  %-24s %9s %7s %6s %6s\n", title, "seconds", "damage", "kills", "deaths");
    FOR_EACH_ITEM(state, json_object_get(part, "states")) {
        int indent = 2 * (int)fmin(field_number(state, "depth"), 12);
        show_line(out, "  %*s%-*s %9.1f %7.0f %6.0f %6.0f", indent, "", 24 - indent,
                  field_text(state, "name"), field_number(state, "seconds"),
                  field_number(state, "damage_taken"), field_number(state, "kills"),
                  field_number(state, "deaths"));
    }
    const json_t *unused = json_object_get(part, "never_taken");
    print_heading(unused, whose, "Transitions never taken", out);
    FOR_EACH_ITEM(transition, unused) {
        show_line(out, "  %s -> %s: %s", field_text(transition, "from"),
                  field_text(transition, "to"), field_text(transition, "when"));
    }
    const json_t *flips = json_object_get(part, "flips");
    print_heading(flips, whose, "Flips back and forth", out);
    FOR_EACH_ITEM(flip, flips) {
        const json_t *pair = json_object_get(flip, "states");
        show_line(out, "  %s <-> %s: %.0f times, first at %.10g s",
                  text_of(json_array_get(pair, 0)), text_of(json_array_get(pair, 1)),
                  field_number(flip, "count"), field_number(flip, "first_at"));
    }
    const json_t *waits = json_object_get(part, "waits");
    print_heading(waits, whose, "Waits that never ended", out);
    FOR_EACH_ITEM(wait, waits) {
        show_line(out, "  %s (%s): %.0f, the longest for %.10g s from %.10g s",
                  field_text(wait, "state"), field_text(wait, "phase"), field_number(wait, "count"),
                  field_number(wait, "longest"), field_number(wait, "longest_at"));
    }
}

void report_print(const json_t *report, FILE *out)
{
    show_line(out, "%s played %.1f s: %s", field_text(report, "bot"),
              field_number(report, "seconds"), field_text(report, "result"));
    if (*field_text(report, "error")) {
        show_line(out, "  ended by a failure: %s", field_text(report, "error"));
    }
    show_line(out, "  kills %.0f, deaths %.0f, damage taken %.0f, reloads %.0f",
              field_number(report, "kills"), field_number(report, "deaths"),
              field_number(report, "damage_taken"), field_number(report, "reloads"));
    double missed = field_number(report, "missed_ticks");
    if (missed > 0) {
        show_line(out, "  %s", describe_missed_ticks(missed, field_number(report, "ticks")).text);
    }
    FOR_EACH_ITEM(gap, json_object_get(report, "gaps")) {
        show_line(out, "  not counted: the ticks lost between %.10g and %.10g s",
                  field_number(gap, "after"), field_number(gap, "until"));
    }
    const json_t *units = json_object_get(report, "units");
    if (!units || json_array_size(json_object_get(report, "states")) > 1) {
        print_machine(report, "state", "", out);
    }
    if (units) {
        print_machine(units, "unit state", ", of units", out);
    }
}
