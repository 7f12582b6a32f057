// A stand-in for the page: it asks an inspector that the test has started, on 127.0.0.1.
#ifndef TESTS_LAB_INSPECTOR_BROWSER_H
#define TESTS_LAB_INSPECTOR_BROWSER_H

#include "tests/support/process.h"

#include <stdint.h>

struct site {
    struct process process;
    uint16_t port;
};

/// Its strings last as long as the test.
struct reply {
    int code;
    const char *head, *body;
};

/// Starts the command, and waits for the address that it prints.
struct site site_start(const char *const *args);

/// Ends it with Ctrl-C, and expects status 0.
void site_stop(struct site *site);

/// Returns the socket on which `request` has been sent.
int site_send(const struct site *site, const char *request);

/// `line` is "GET /". Each of `headers` ends with CRLF, and the right Host is added if they lack
/// one.
struct reply site_ask(const struct site *site, const char *line, const char *headers,
                      const char *body);

struct reply site_get(const struct site *site, const char *path);
struct reply site_order(const struct site *site, const char *json);

/// Asks for `path` until the answer holds `text` at least `count` times, and returns that answer.
const char *site_await(const struct site *site, const char *path, const char *text, int count);

int count_of(const char *text, const char *part);

#endif
