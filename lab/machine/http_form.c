#include "lab/machine/http_form.h"

#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EVENT_NAME "_scxmleventname"

static void put_encoded(FILE *out, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~";
    for (; *text; text++) {
        fprintf(out, strchr(plain, *text) ? "%c" : "%%%02X", (unsigned char)*text);
    }
}

static void put_param(FILE *out, const char *name, const char *value)
{
    fputs(ftell(out) > 0 ? "&" : "", out);
    put_encoded(out, name);
    fputc('=', out);
    put_encoded(out, value);
}

static char *write_form(const fsm_scxml_message *message)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) {
        return NULL;
    }
    if (message->event) {
        put_param(out, EVENT_NAME, message->event);
    }
    for (size_t i = 0; i < message->param_count; i++) {
        put_param(out, message->params[i].name, message->params[i].value);
    }
    put_encoded(out, message->content ? message->content : "");
    bool failed = ferror(out);
    if (fclose(out) != 0 || failed) {
        free(text);
        return NULL;
    }
    return text;
}

char *form_write_params(const fsm_scxml_message *message)
{
    fsm_scxml_message params = *message;
    params.content = NULL;
    return write_form(&params);
}

char *form_write_text(const char *text)
{
    return write_form(&(fsm_scxml_message){.content = text});
}

static char *decode(char *text)
{
    for (char *plus = text; (plus = strchr(plus, '+'));) {
        *plus = ' ';
    }
    MHD_http_unescape(text);
    return text;
}

bool form_read_params(struct form *form, char *text)
{
    fsm_scxml_message *message = &form->message;
    message->params = form->params;
    char *rest = NULL;
    for (char *name = strtok_r(text, "&", &rest); name; name = strtok_r(NULL, "&", &rest)) {
        char *value = name + strcspn(name, "=");
        if (*value) {
            *value++ = '\0';
        }
        fsm_scxml_param param = {decode(name), decode(value)};
        if (strcmp(param.name, EVENT_NAME) == 0) {
            message->event = param.value;
        } else if (message->param_count == FORM_MAX_PARAMS) {
            return false;
        } else {
            form->params[message->param_count++] = param;
        }
    }
    return true;
}

bool form_read_body(struct form *form, char *body)
{
    // `curl -d` calls anything a form, also JSON and XML, which it has not encoded.
    bool is_encoded = strspn(body + strspn(body, " \t\r\n"), "{[<\"") == 0;
    if (is_encoded && (!*body || strchr(body, '='))) {
        return form_read_params(form, body);
    }
    form->message.content = is_encoded ? decode(body) : body;
    return true;
}
