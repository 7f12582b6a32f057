// Parsing HOST:PORT.
#include "connectors/net/address.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define NAME_CHARACTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-_"
#define IPV6_CHARACTERS DIGITS "abcdefABCDEF:."

/// Returns what follows the host, or NULL if there is none.
static const char *read_host(const char *text, struct address *address)
{
    bool bracketed = *text == '[';
    const char *host = text + bracketed;
    size_t length = strspn(host, bracketed ? IPV6_CHARACTERS : NAME_CHARACTERS);
    if (length == 0 || length >= sizeof address->host || (bracketed && host[length] != ']')) {
        return NULL;
    }
    memcpy(address->host, host, length);
    address->host[length] = '\0';
    return host + length + bracketed;
}

bot_status address_parse(const char *text, uint16_t default_port, struct address *address,
                         bot_error *error)
{
    const char *rest = read_host(text, address);
    address->port = default_port;
    if (rest && *rest == ':') {
        size_t digits = strspn(rest + 1, DIGITS);
        unsigned long port = digits ? strtoul(rest + 1, NULL, 10) : 0;
        if (port == 0 || port > UINT16_MAX) {
            return bot_fail(error, BOT_ERROR_ARGUMENT,
                            "the port in \"%s\" must be a number from 1 to 65535", text);
        }
        address->port = (uint16_t)port;
        rest += 1 + digits;
    }
    if (!rest || (*rest && strcmp(rest, "/") != 0)) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "\"%s\" is not an address; write HOST:PORT, as in 127.0.0.1:%u", text,
                        default_port);
    }
    return BOT_OK;
}
