#include "connectors/openarena/handshake.h"

#include "connectors/openarena/adaptive.h"
#include "connectors/openarena/bytes.h"
#include "connectors/openarena/text.h"
#include "connectors/pace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

#define PROTOCOL 71

// A server answers ten requests from one address at once, and then one a second. Asking much more
// often would use up the share of the other bots on this machine.
#define RETRY_AFTER FSM_MS(500)
#define POLL_INTERVAL FSM_MS(50)

struct handshake {
    struct oa_socket *udp;
    fsm_time deadline;
    struct oa_datagram request, reply;
    const struct oa_knock *knock; ///< Once the request is the one for a slot.
};

static void begin_request(struct oa_datagram *request, const char *text)
{
    oa_put_u32(request->bytes, OA_CONNECTIONLESS);
    request->size = 4 + strlen(text);
    memcpy(request->bytes + 4, text, request->size - 4);
}

static bot_status refused(const struct handshake *shake, const char *words, bot_error *error)
{
    char reason[BOT_TEXT_SIZE];
    oa_text_plain(reason, sizeof reason, words + strspn(words, "\n "));
    return bot_fail(error, BOT_ERROR_REFUSED, "%s refused us: %s", shake->udp->peer, reason);
}

static bot_status malformed(const struct handshake *shake, bot_error *error)
{
    return bot_fail(error, BOT_ERROR_PROTOCOL,
                    "%s sent a malformed reply; is it another game's server?", shake->udp->peer);
}

static bot_status ask(struct handshake *shake, bool is_repeat, bot_error *error)
{
    bot_status status =
        oa_socket_send(shake->udp, shake->request.bytes, shake->request.size, error);
    return status || !is_repeat || !shake->knock ? status
                                                 : shake->knock->send(shake->knock->user, error);
}

/// Repeats the request until a reply begins with `answer`, and reads the number after that. Other
/// replies may be late or early ones, so they count as faults only if the right one never comes.
static bot_status exchange(struct handshake *shake, const char *answer, int32_t *number,
                           bot_error *error)
{
    bool heard_nonsense = false;
    int requests = 0;
    for (fsm_time now, ask_at = 0; (now = oa_socket_clock(shake->udp)) < shake->deadline;) {
        if (wait_is_cancelled(shake->udp->options)) {
            return bot_fail(error, BOT_ERROR_CANCELLED, "stopped waiting for %s", shake->udp->peer);
        }
        bot_status status = BOT_OK;
        if (now >= ask_at) {
            ask_at = now + RETRY_AFTER;
            status = ask(shake, requests++ > 0, error);
        }
        if (status ||
            (status = oa_socket_receive(shake->udp, POLL_INTERVAL, &shake->reply, error))) {
            return status;
        }
        const char *text = oa_datagram_text(&shake->reply);
        if (!text && shake->reply.size > 0 && shake->knock && requests > 1) {
            return BOT_OK; // The gamestate, which is sent until we have it.
        }
        if (text && oa_accept_word(&text, "print")) {
            return refused(shake, text, error);
        }
        if (text && oa_accept_word(&text, answer)) {
            char word[BOT_NAME_SIZE];
            oa_next_word(&text, word, sizeof word);
            return !number || oa_parse_number(word, number) ? BOT_OK : malformed(shake, error);
        }
        heard_nonsense |=
            shake->reply.size > 0 && !(text && oa_accept_word(&text, "challengeResponse"));
    }
    return heard_nonsense ? malformed(shake, error)
                          : bot_fail(error, BOT_ERROR_TIMEOUT, "%s did not answer within %g s",
                                     shake->udp->peer, fsm_time_seconds(shake->udp->patience));
}

static void write_connect(struct handshake *shake, const struct oa_ticket *ticket,
                          const uint64_t guid[static 2])
{
    char name[OA_NAME_SIZE], info[OA_COMMAND_SIZE];
    oa_text_defuse(name, sizeof name, shake->udp->options->name);
    // The server caps `snaps` at its own rate. Predicted pickups come in a ring of two events
    // instead of a single slot, so fewer are lost.
    snprintf(info, sizeof info,
             "\"\\protocol\\%d\\challenge\\%" PRId32 "\\qport\\%u"
             "\\cl_guid\\%016" PRIX64 "%016" PRIX64 "\\snaps\\1000\\rate\\25000"
             "\\cg_predictItems\\1\\model\\sarge\\team_model\\sarge\\name\\%s\"",
             PROTOCOL, ticket->challenge, ticket->qport, guid[0], guid[1], name);
    struct oa_datagram *request = &shake->request;
    begin_request(request, "connect ");
    request->size +=
        oa_compress(info, request->bytes + request->size, OA_MAX_DATAGRAM - request->size);
}

bot_status oa_handshake(struct oa_socket *udp, const struct oa_knock *knock,
                        struct oa_ticket *ticket, bot_error *error)
{
    // It must differ from everyone else's. On a private server the client's number sees to that.
    uint64_t guid[2] = {0, udp->local_port};
    if (!udp->lockstep && getentropy(guid, sizeof guid) != 0) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot get random numbers: %s", strerror(errno));
    }
    // A client that repeats another's qport takes over its slot. No two here share a port.
    ticket->qport = udp->local_port;

    struct handshake shake = {udp, .deadline = oa_socket_clock(udp) + udp->patience};
    begin_request(&shake.request, "getchallenge 1");
    bot_status status = exchange(&shake, "challengeResponse", &ticket->challenge, error);
    if (status) {
        return status;
    }
    write_connect(&shake, ticket, guid);
    shake.knock = knock;
    return exchange(&shake, "connectResponse", NULL, error);
}
