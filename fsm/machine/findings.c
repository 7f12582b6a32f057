// Reporting what the checks find.
#include "fsm/machine/checks.h"

#include <stdarg.h>
#include <stdio.h>

#define FINDING_SIZE (6 * FSM_MAX_NAME)

static void report(const struct checker *checker, struct finding finding, struct text *text,
                   const char *format, va_list args)
{
    size_t used = text->length < text->size / 2 ? text->length : text->size / 2;
    vsnprintf(text->start + used, text->size - used, format, args);
    finding.text = text->start;
    checker->found(&finding, checker->user);
}

void fault_state(const struct checker *checker, const struct state *state, fsm_status status,
                 const char *format, ...)
{
    char message[FINDING_SIZE];
    struct text text = text_begin(message, sizeof message);
    text_add(&text, state->parent ? "state \"%s\" " : "the machine ",
             state_name(checker->machine, state));
    va_list args;
    va_start(args, format);
    report(checker, (struct finding){status, SUBJECT_STATE, state->id}, &text, format, args);
    va_end(args);
}

void fault_transition(const struct checker *checker, const struct transition *transition,
                      fsm_status status, const char *format, ...)
{
    char message[FINDING_SIZE];
    struct text text = text_begin(message, sizeof message);
    text_add(&text, "transition ");
    describe_ends(&text, checker->machine, transition);
    text_add(&text, " ");
    va_list args;
    va_start(args, format);
    report(checker, (struct finding){status, SUBJECT_TRANSITION, transition->id}, &text, format,
           args);
    va_end(args);
}

void fault_at(const struct checker *checker, enum subject subject, uint32_t index,
              fsm_status status, const char *format, ...)
{
    char message[FINDING_SIZE];
    struct text text = text_begin(message, sizeof message);
    va_list args;
    va_start(args, format);
    report(checker, (struct finding){status, subject, index}, &text, format, args);
    va_end(args);
}
