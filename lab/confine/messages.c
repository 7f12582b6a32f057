#include "lab/confine/messages.h"

#include "base/array.h"

#include <errno.h>
#include <unistd.h>

#define READ_AT_ONCE 65536

#define BOOL(member) WIRE_MEMBER(WIRE_BOOL, member)
#define RAW(member) WIRE_MEMBER(WIRE_RAW, member)
#define TEXT(member) WIRE_MEMBER(WIRE_TEXT, member)
#define STRING(member) WIRE_MEMBER(WIRE_STRING, member)
#define RECORD(type, member) WIRE_MEMBER(WIRE_RECORD, member), .layout = &wire_##type
#define LIST WIRE_LIST_OF
#define BYTES WIRE_BYTES_OF

// clang-format off
static const struct wire_layout wire_string = {
    sizeof(char *), (const struct wire_field[]){{WIRE_PACKED, WIRE_STRING, "text"}, {0}}};

#define WIRE_STRUCT bot_error
static const struct wire_layout wire_error = WIRE_LAYOUT({RAW(status)}, {TEXT(message)});
#undef WIRE_STRUCT

#define WIRE_STRUCT bot_setting
static const struct wire_layout wire_setting = WIRE_LAYOUT({STRING(name)}, {RAW(value)});
#undef WIRE_STRUCT

#define WIRE_STRUCT struct compiled_machine
static const struct wire_layout wire_machine = WIRE_LAYOUT(
    {BYTES(image.bytes, image.size)},
    {BYTES(scripts.bytes, scripts.size)});
#undef WIRE_STRUCT

#define WIRE_STRUCT struct job
static const struct wire_layout wire_job = WIRE_LAYOUT(
    {RAW(task)},
    {BOOL(is_confined)},
    {LIST(string, readable, readable_count)},
    {STRING(folder)},
    {RAW(cpu_seconds)},
    {STRING(name)},
    {BYTES(bot.plugin.bytes, bot.plugin.size)},
    {RECORD(machine, bot.machines)},
    {STRING(workshop)},
    {STRING(source)},
    {LIST(string, command, command_count)},
    {STRING(machine)},
    {RAW(seed)},
    {RAW(seat)},
    {LIST(setting, settings, setting_count)},
    {LIST(string, off, off_count)},
    {BOOL(is_recorded)});
#undef WIRE_STRUCT

#define WIRE_STRUCT struct map_message
static const struct wire_layout wire_map = WIRE_LAYOUT(
    {RECORD(level_graph, graph)},
    {RAW(geometry.kind)},
    {RAW(geometry.width)},
    {BYTES(geometry.walls, geometry.walls_size)},
    {BYTES(geometry.ways, geometry.ways_size)});
#undef WIRE_STRUCT

#define WIRE_STRUCT struct tick_message
static const struct wire_layout wire_tick = WIRE_LAYOUT(
    {RECORD(bot_view, view)},
    {RAW(round)},
    {BOOL(is_over)},
    {BYTES(poses, poses_size)});
#undef WIRE_STRUCT

#define WIRE_STRUCT struct taken_machine
static const struct wire_layout wire_taken_machine = WIRE_LAYOUT(
    {BYTES(image.bytes, image.size)},
    {BOOL(has_c_scripts)},
    {TEXT(path)});
#undef WIRE_STRUCT

#define WIRE_STRUCT struct tunable
static const struct wire_layout wire_tunable = WIRE_LAYOUT(
    {STRING(name)}, {RAW(initial)}, {RAW(min)}, {RAW(max)});
#undef WIRE_STRUCT

#define WIRE_STRUCT struct taken_message
static const struct wire_layout wire_taken = WIRE_LAYOUT(
    {RECORD(taken_machine, machines)},
    {LIST(tunable, tunables, tunable_count)});
#undef WIRE_STRUCT

#define WIRE_STRUCT struct line_part
static const struct wire_layout wire_line_part = WIRE_LAYOUT(
    {RAW(kind)},
    {BYTES(keys.text, keys.size)},
    {BOOL(keys.has_failed)},
    {BYTES(located.text, located.size)},
    {BOOL(located.has_failed)},
    {BYTES(traced.text, traced.size)},
    {BOOL(traced.has_failed)});
#undef WIRE_STRUCT

#define WIRE_STRUCT struct wish
static const struct wire_layout wire_wish = WIRE_LAYOUT(
    {RECORD(bot_command, command)},
    {BOOL(turns)},
    {BOOL(is_ordered)});
// clang-format on

static const struct wire_layout *const layouts[MESSAGE_KINDS] = {
    [MESSAGE_JOB] = &wire_job,
    [MESSAGE_MAP] = &wire_map,
    [MESSAGE_RULES] = &wire_level_rules,
    [MESSAGE_TICK] = &wire_tick,
    [MESSAGE_READY] = &wire_error,
    [MESSAGE_DONE] = &wire_error,
    [MESSAGE_TAKEN] = &wire_taken,
    [MESSAGE_LINE_PART] = &wire_line_part,
    [MESSAGE_WISH] = &wire_wish,
    [MESSAGE_ACCOUNT] = &wire_account,
    [MESSAGE_WHEREABOUTS] = &wire_forfeit,
};

bool message_add(struct packet *queue, enum message_kind kind, const void *record)
{
    struct message_heading heading = {kind};
    size_t start = queue->size;
    if (!ARRAY_RESERVE(queue->bytes, queue->room, start + sizeof heading)) {
        return false;
    }
    queue->size += sizeof heading;
    if (!wire_pack(queue, layouts[kind], record) || queue->size - start > UINT32_MAX) {
        queue->size = start;
        return false;
    }
    heading.size = (uint32_t)(queue->size - start - sizeof heading);
    memcpy(queue->bytes + start, &heading, sizeof heading);
    return true;
}

ssize_t mailbox_read(struct mailbox *mailbox, int pipe)
{
    if (mailbox->used) {
        mailbox->size -= mailbox->used;
        memmove(mailbox->bytes, mailbox->bytes + mailbox->used, mailbox->size);
        mailbox->used = 0;
    }
    if (!ARRAY_RESERVE(mailbox->bytes, mailbox->room, mailbox->size + READ_AT_ONCE)) {
        errno = ENOMEM;
        return -1;
    }
    ssize_t got = read(pipe, mailbox->bytes + mailbox->size, READ_AT_ONCE);
    mailbox->size += got > 0 ? (size_t)got : 0;
    return got;
}

static struct message_heading *next_heading(const struct mailbox *mailbox)
{
    return (struct message_heading *)(mailbox->bytes + mailbox->used);
}

bool mailbox_has_message(const struct mailbox *mailbox, size_t most)
{
    size_t left = mailbox->size - mailbox->used;
    if (left < sizeof(struct message_heading)) {
        return false;
    }
    size_t size = next_heading(mailbox)->size;
    return size > most || size <= left - sizeof(struct message_heading);
}

void *mailbox_take(struct mailbox *mailbox, size_t most, enum message_kind *kind)
{
    struct message_heading *heading = next_heading(mailbox);
    void *record = heading->kind < MESSAGE_KINDS && heading->size <= most
                       ? wire_unpack(heading + 1, heading->size, layouts[heading->kind])
                       : NULL;
    if (record) {
        *kind = heading->kind;
        mailbox->used += sizeof *heading + heading->size;
    }
    return record;
}

void *mailbox_keep(struct mailbox *mailbox)
{
    struct mailbox rest = {.size = mailbox->size - mailbox->used};
    char *kept = mailbox->bytes;
    rest.room = rest.size + 1;
    if (!(rest.bytes = malloc(rest.room))) {
        return NULL;
    }
    memcpy(rest.bytes, kept + mailbox->used, rest.size);
    *mailbox = rest;
    return kept;
}
