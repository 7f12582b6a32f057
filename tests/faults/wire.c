#include "tests/faults/wire.h"

#include <check.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

int wire_call(const char *url, const char *text)
{
    uint16_t port = (uint16_t)strtoul(strrchr(url, ':') + 1, NULL, 10);
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(connect(fd, (struct sockaddr *)&address, sizeof address), 0);
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    wire_send(fd, text, strlen(text));
    return fd;
}

bool wire_send(int socket, const void *bytes, size_t size)
{
    return send(socket, bytes, size, MSG_NOSIGNAL) == (ssize_t)size;
}

const char *wire_await(int socket, const char *text)
{
    static char heard[1 << 16];
    char rest[4096];
    size_t size = 0;
    for (*heard = '\0'; !text || !strstr(heard, text);) {
        size_t room = sizeof heard - 1 - size;
        ssize_t count = recv(socket, room ? heard + size : rest, room ? room : sizeof rest, 0);
        if (count <= 0) {
            ck_assert_msg(!text, "closed without \"%s\" after:\n%.500s", text, heard);
            break;
        }
        size += room ? (size_t)count : 0;
        heard[size] = '\0';
    }
    return heard;
}

void wire_dribble(int socket, char byte)
{
    while (wire_send(socket, &byte, 1)) {
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
}
