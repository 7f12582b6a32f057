// Reporting what the checks find.
#include "fsm/machine/checks.h"

#include <stdarg.h>
#include <stdio.h>

#define FINDING_SIZE (6 * FSM_MAX_NAME)
#define LONGEST_SUBJECT (FSM_MAX_NAME + 32) // so that an fsm_error has room for the cause

static void report(const struct checker *checker, struct finding finding, struct text *text,
                   const char *format, va_list args)
{
    if (text->length > LONGEST_SUBJECT) {
        text->length = LONGEST_SUBJECT;
        while (text->length && (text->start[text->length] & 0xC0) == 0x80) {
            text->length--; // to the start of a character
        }
        text_add(text, "... ");
    }
    vsnprintf(text->start + text->length, text->size - text->length, format, args);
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
