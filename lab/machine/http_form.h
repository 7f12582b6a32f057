// Messages as the Basic HTTP processor writes them: application/x-www-form-urlencoded.
#ifndef LAB_MACHINE_HTTP_FORM_H
#define LAB_MACHINE_HTTP_FORM_H

#include <botwright/fsm/scxml.h>

#define FORM_TYPE "application/x-www-form-urlencoded"
#define FORM_MAX_PARAMS 256

/// The message's name and parameters as a form, for the caller to free. NULL when out of memory.
char *form_write_params(const fsm_scxml_message *message);

/// The same for a text alone.
char *form_write_text(const char *text);

/// A message that is being read. Its texts point into those that it was read from.
struct form {
    fsm_scxml_message message;
    fsm_scxml_param params[FORM_MAX_PARAMS];
};

/// Adds the parameters in `text`, which it decodes in place. False if there are too many.
bool form_read_params(struct form *form, char *text);

/// The same for a request's body, which is content if it has no names.
bool form_read_body(struct form *form, char *body);

#endif
