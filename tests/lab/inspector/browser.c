#include "tests/lab/inspector/browser.h"

#include "tests/support/scratch.h"

#include <arpa/inet.h>
#include <check.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define ADDRESS "http://127.0.0.1:"

struct site site_start(const char *const *args)
{
    struct site site = {process_start(args, NULL)};
    site.port =
        (uint16_t)strtoul(process_await(&site.process, ADDRESS) + strlen(ADDRESS), NULL, 10);
    return site;
}

void site_stop(struct site *site)
{
    process_finish(&site->process, SIGINT);
    ck_assert_msg(site->process.status == 0, "%.1500s", site->process.err);
}

int site_send(const struct site *site, const char *request)
{
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {AF_INET, htons(site->port), {htonl(INADDR_LOOPBACK)}};
    ck_assert_int_eq(connect(fd, (struct sockaddr *)&address, sizeof address), 0);
    ck_assert_int_eq(send(fd, request, strlen(request), MSG_NOSIGNAL), strlen(request));
    return fd;
}

struct reply site_ask(const struct site *site, const char *line, const char *headers,
                      const char *body)
{
    char host[64] = "";
    char request[8192];
    if (!strstr(headers, "Host:")) {
        snprintf(host, sizeof host, "Host: 127.0.0.1:%u\r\n", site->port);
    }
    int size = snprintf(request, sizeof request, "%s HTTP/1.1\r\nConnection: close\r\n%s%s", line,
                        host, headers);
    snprintf(request + size, sizeof request - (size_t)size,
             *body ? "Content-Length: %zu\r\n\r\n%s" : "\r\n", strlen(body), body);
    FILE *answer = fdopen(site_send(site, request), "r");
    char *text = NULL;
    ck_assert_int_gt(getdelim(&text, &(size_t){0}, '\0', answer), 0);
    fclose(answer);
    char *head = (char *)scratch_read(scratch_write("reply", text), NULL);
    free(text);
    char *gap = strstr(head, "\r\n\r\n");
    ck_assert_ptr_nonnull(gap);
    gap[2] = '\0';
    return (struct reply){(int)strtol(head + strlen("HTTP/1.1 "), NULL, 10), head, gap + 4};
}

struct reply site_get(const struct site *site, const char *path)
{
    char line[128];
    snprintf(line, sizeof line, "GET %s", path);
    return site_ask(site, line, "", "");
}

struct reply site_order(const struct site *site, const char *json)
{
    return site_ask(site, "POST /control", "Content-Type: application/json\r\n", json);
}

int count_of(const char *text, const char *part)
{
    int count = 0;
    for (size_t length = strlen(part); *text; text++) {
        count += *text == *part && strncmp(text, part, length) == 0;
    }
    return count;
}

const char *site_await(const struct site *site, const char *path, const char *text, int count)
{
    // The test's own time limit bounds the wait.
    for (;;) {
        const char *body = site_get(site, path).body;
        if (count_of(body, text) >= count) {
            return body;
        }
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    }
}
