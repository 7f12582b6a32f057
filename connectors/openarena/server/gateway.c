#include "connectors/openarena/server/gateway.h"

#include <errno.h>
#include <unistd.h>

#define FIRST_GUEST (OA_MAX_CLIENTS + 1)
#define LARGEST_DATAGRAM 1400

/// In one step. A client sends at most 125 a second.
#define MAX_ARRIVALS 256

bot_status oa_gateway_open(struct oa_gateway *gateway, uint16_t *port, bot_error *error)
{
    struct sockaddr_in address = {AF_INET, htons(*port), {htonl(INADDR_LOOPBACK)}};
    oa_gateway_close(gateway);
    gateway->fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    gateway->is_open = gateway->fd >= 0;
    if (!gateway->is_open || bind(gateway->fd, (struct sockaddr *)&address, sizeof address) != 0 ||
        getsockname(gateway->fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}) != 0) {
        bot_fail(error, BOT_ERROR_SYSTEM, "cannot listen on 127.0.0.1 port %u: %s", *port,
                 strerror(errno));
        oa_gateway_close(gateway);
        return BOT_ERROR_SYSTEM;
    }
    *port = ntohs(address.sin_port);
    return BOT_OK;
}

void oa_gateway_close(struct oa_gateway *gateway)
{
    if (gateway->is_open) {
        close(gateway->fd);
    }
    *gateway = (struct oa_gateway){0};
}

/// A newcomer takes the place of whoever has been silent for longest.
static struct oa_guest *place_of(struct oa_gateway *gateway, const struct sockaddr_in *sender)
{
    struct oa_guest *quietest = gateway->guests;
    for (struct oa_guest *guest = gateway->guests; guest < gateway->guests + OA_MAX_GUESTS;
         guest++) {
        if (guest->address.sin_port == sender->sin_port &&
            guest->address.sin_addr.s_addr == sender->sin_addr.s_addr) {
            return guest;
        }
        quietest = guest->heard_at < quietest->heard_at ? guest : quietest;
    }
    return quietest;
}

void oa_gateway_collect(struct oa_gateway *gateway, struct oa_batch *batch)
{
    for (int count = 0; gateway->is_open && count < MAX_ARRIVALS; count++) {
        uint8_t bytes[LARGEST_DATAGRAM];
        struct sockaddr_in sender;
        ssize_t size = recvfrom(gateway->fd, bytes, sizeof bytes, 0, (struct sockaddr *)&sender,
                                &(socklen_t){sizeof sender});
        if (size < 0) {
            return;
        }
        struct oa_guest *guest = place_of(gateway, &sender);
        *guest = (struct oa_guest){sender, ++gateway->arrivals};
        oa_batch_add(batch, FIRST_GUEST + (unsigned)(guest - gateway->guests), bytes, (size_t)size);
    }
}

void oa_gateway_deliver(const struct oa_gateway *gateway, const struct oa_batch *batch)
{
    struct oa_record record;
    size_t cursor = 0;
    for (const uint8_t *bytes;
         gateway->is_open &&
         (bytes = oa_batch_next(batch, &cursor, FIRST_GUEST, OA_LAST_GUEST, &record));) {
        const struct sockaddr_in *address = &gateway->guests[record.party - FIRST_GUEST].address;
        sendto(gateway->fd, bytes, record.size, 0, (const struct sockaddr *)address,
               sizeof *address);
    }
}
