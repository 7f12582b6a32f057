// The HOST:PORT part of a URL.
#ifndef CONNECTORS_NET_ADDRESS_H
#define CONNECTORS_NET_ADDRESS_H

#include <botwright/bot/base.h>

struct address {
    char host[256]; ///< An IPv6 address comes without its brackets.
    uint16_t port;
};

/// Reads HOST, HOST:PORT or [IPV6]:PORT, with or without a closing slash.
bot_status address_parse(const char *text, uint16_t default_port, struct address *address,
                         bot_error *error);

#endif
