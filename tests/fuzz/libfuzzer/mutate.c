// Mutations that leave an input well formed, for half of all runs. libFuzzer's own mostly break
// JSON or XML, in libraries whose coverage it cannot see, and so teach it little.
#include "tests/support/plain_machine.h"

#include <ctype.h>
#include <string.h>

#define COUNT(array) (uint32_t)(sizeof(array) / sizeof *(array))

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

struct subject {
    uint8_t *bytes;
    size_t size, room;
    uint64_t seed;
};

struct span {
    size_t start, end;
};

static bool is_one_of(uint8_t byte, const char *set)
{
    return byte && strchr(set, byte);
}

static bool is_of_word(uint8_t byte)
{
    return isalnum(byte) || is_one_of(byte, "_.-");
}

static size_t any_place(struct subject *subject)
{
    return roll(&subject->seed, (uint32_t)subject->size);
}

/// The next word or number from `at` on, or the next brackets with all that is in them.
static struct span piece_at(const struct subject *subject, size_t at)
{
    const uint8_t *bytes = subject->bytes;
    while (at < subject->size && !is_of_word(bytes[at]) && !is_one_of(bytes[at], "{[(<")) {
        at++;
    }
    struct span piece = {at, at};
    if (at < subject->size && !is_of_word(bytes[at])) {
        int depth = 0;
        do {
            depth += is_one_of(bytes[piece.end], "{[(<") - is_one_of(bytes[piece.end], "}])>");
        } while (++piece.end < subject->size && depth > 0);
        return piece;
    }
    while (piece.start > 0 && is_of_word(bytes[piece.start - 1])) {
        piece.start--;
    }
    while (piece.end < subject->size && is_of_word(bytes[piece.end])) {
        piece.end++;
    }
    return piece;
}

static struct span line_at(const struct subject *subject, size_t at)
{
    struct span line = {at, at};
    while (line.start > 0 && subject->bytes[line.start - 1] != '\n') {
        line.start--;
    }
    while (line.end < subject->size && subject->bytes[line.end++] != '\n') {
    }
    return line;
}

/// `text` may lie within the subject.
static void replace(struct subject *subject, struct span old, const void *text, size_t size)
{
    uint8_t copy[8192];
    size_t tail = subject->size - old.end;
    if (size <= sizeof copy && old.start + size + tail <= subject->room) {
        memcpy(copy, text, size);
        memmove(subject->bytes + old.start + size, subject->bytes + old.end, tail);
        memcpy(subject->bytes + old.start, copy, size);
        subject->size = old.start + size + tail;
    }
}

static void change_number(struct subject *subject, size_t at)
{
    static const char *const numbers[] = {"0",
                                          "1",
                                          "-1",
                                          "2",
                                          "0.5",
                                          "64",
                                          "255",
                                          "256",
                                          "1024",
                                          "65536",
                                          "999999999",
                                          "-999999999",
                                          "2147483647",
                                          "-2147483648",
                                          "4294967295",
                                          "1e12",
                                          "9e12",
                                          "1e19",
                                          "3e38",
                                          "-3e38",
                                          "1e308",
                                          "1e-40",
                                          "nan",
                                          "\"nan\"",
                                          "\"inf\"",
                                          "null",
                                          "[]",
                                          "9223372036854775807",
                                          "-9223372036854775808"};
    while (at < subject->size && !isdigit(subject->bytes[at])) {
        at++;
    }
    const char *number = numbers[roll(&subject->seed, COUNT(numbers))];
    replace(subject, piece_at(subject, at), number, strlen(number));
}

static void change_text(struct subject *subject, size_t at)
{
    uint32_t choice = roll(&subject->seed, 8);
    if (choice < 3) {
        change_number(subject, at);
        return;
    }
    struct span (*span_at)(const struct subject *, size_t) = choice < 6 ? piece_at : line_at;
    struct span old = span_at(subject, at);
    struct span other = span_at(subject, any_place(subject));
    old.end = roll(&subject->seed, 3) ? old.end : old.start;
    other.end = roll(&subject->seed, 6) ? other.end : other.start;
    replace(subject, old, subject->bytes + other.start, other.end - other.start);
}

static void change_word(struct subject *subject, size_t at)
{
    static const int32_t integers[] = {0, 1, 2, 3, 4, 5, -1, -2, 255, 65535, INT32_MAX, INT32_MIN};
    static const float reals[] = {1, -1, 1e-40F, 1e-6F, 24, -100, 500, 6e4F, -9e5F, 9e8F, 3e38F};
    size_t other = any_place(subject) & ~(size_t)3;
    const void *words[] = {&integers[roll(&subject->seed, COUNT(integers))],
                           &reals[roll(&subject->seed, COUNT(reals))], subject->bytes + other};
    at &= ~(size_t)3;
    if (at + 4 <= subject->size && other + 4 <= subject->size) {
        memmove(subject->bytes + at, words[roll(&subject->seed, COUNT(words))], 4);
    }
}

static bool is_text_at(const struct subject *subject, size_t at)
{
    for (size_t i = at; i < at + 8 && i < subject->size; i++) {
        if (!isprint(subject->bytes[i]) && !isspace(subject->bytes[i])) {
            return false;
        }
    }
    return true;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    struct subject subject = {bytes, size, room, seed};
    if (size == 0 || roll(&subject.seed, 2)) {
        return LLVMFuzzerMutate(bytes, size, room);
    }
    size_t at = any_place(&subject);
    (is_text_at(&subject, at) ? change_text : change_word)(&subject, at);
    return subject.size;
}
