// The lines of GameBots2004, for both ends: `NAME {Key value} ...`.
//
// Points and angles are converted here and nowhere else. Unreal's lengths are scaled so that its
// running speed is ours, and its y axis and yaw, which are left-handed, are mirrored.
#ifndef CONNECTORS_GAMEBOTS_WIRE_H
#define CONNECTORS_GAMEBOTS_WIRE_H

#include <botwright/bot/geometry.h>

#define GB_SCALE (320.0F / 440.0F) ///< Our units in one of Unreal's.
#define GB_WAIST 8.0F              ///< How far Unreal's middle of a body lies above our `position`.
#define GB_FULL_TURN 65536
#define GB_WAKE_UP FSM_MS(50) ///< A server tells of the game no more often than this.

// The protocol cannot say what kind of noise was heard, or that nothing jumps. So our server has
// classes of its own for noises, each this and a bot_sound_name(), and it lists a mutator.
#define GB_NOISE_PACKAGE "Botwright."
#define GB_NO_JUMPING "Botwright.NoJumping"

/// Our server names a mutator so, with its reaction delay in milliseconds after it.
#define GB_REACTION "Botwright.Reaction"

enum {
    GB_MAX_SOUNDS = 256, ///< In a batch of our server, and in a tick of our client.
    GB_MAX_LINE = 16 * 1024,
    GB_MAX_ATTRIBUTES = 128,
    GB_NO_TEAM = 255,
};

static inline int gb_team_number(bot_team team)
{
    return team == BOT_TEAM_NONE ? GB_NO_TEAM : team == BOT_TEAM_BLUE;
}

// Reading

/// It points into its reader, and lasts until that is given more bytes.
struct gb_message {
    const char *name;
    size_t count;
    struct {
        const char *key, *value;
    } attributes[GB_MAX_ATTRIBUTES];
};

/// Cuts a stream into messages. All zeros is a new one.
struct gb_reader {
    char bytes[GB_MAX_LINE];
    size_t start, end;
    size_t searched; ///< No line ends between `start` and here.
    bool skipping;   ///< The line under way is too long.
};

/// Where the next bytes go. There is room for some once gb_reader_next() has returned false.
char *gb_reader_room(struct gb_reader *reader, size_t *size);
void gb_reader_fill(struct gb_reader *reader, size_t size);

/// Whether bytes have come that are not yet taken, or passed over, to the end of their line.
bool gb_reader_is_mid_line(const struct gb_reader *reader);

/// Takes the next whole line, if there is one. Lines that are too long, and attributes that are
/// malformed or too many, are passed over.
bool gb_reader_next(struct gb_reader *reader, struct gb_message *message);

// Names and keys match in any case. A value that is empty, malformed or beyond a billion is absent:
// the functions that return whether it was there then leave their result alone.

bool gb_same(const char *a, const char *b);
bool gb_is(const struct gb_message *message, const char *name);
const char *gb_text(const struct gb_message *message, const char *key); ///< "" if absent.
bool gb_has(const struct gb_message *message, const char *key);
bool gb_bool(const struct gb_message *message, const char *key, bool otherwise);
double gb_real(const struct gb_message *message, const char *key, double otherwise);
int gb_int(const struct gb_message *message, const char *key, int otherwise);
float gb_length(const struct gb_message *message, const char *key); ///< Zero if absent.
bot_team gb_team(const struct gb_message *message, const char *key);
bool gb_point(const struct gb_message *message, const char *key, bot_vec *point);
bool gb_vector(const struct gb_message *message, const char *key, bot_vec *vector);
bool gb_angles(const struct gb_message *message, const char *key, bot_angles *angles);

// Writing

/// Lines on their way to a socket. All zeros is an empty one.
struct gb_writer {
    char *bytes;
    size_t sent, size, capacity;
    bool failed; ///< Memory ran short.
};

/// Adds to the line under way. In `form`, these stand for the arguments:
///
///     %s  text, with '_' for each brace and control character     %d  int     %b  bool
///     %f  double, as it is        %l  double, a length            %a  bot_angles
///     %p  bot_vec, a position     %v  bot_vec, a velocity         %u  bot_vec, of length 1
void gb_write(struct gb_writer *writer, const char *form, ...);

/// The same, and ends the line.
void gb_line(struct gb_writer *writer, const char *form, ...);

/// Refuses, without quoting it, a password that would not be written unchanged.
bot_status gb_check_password(const char *password, bot_error *error);

static inline size_t gb_writer_backlog(const struct gb_writer *writer)
{
    return writer->size - writer->sent;
}

/// Sends as much as the socket takes without waiting. Returns 0 or an errno.
int gb_writer_send(struct gb_writer *writer, int socket);

void gb_writer_release(struct gb_writer *writer);

#endif
