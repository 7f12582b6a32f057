// Bytes that are gathered in memory through a stream.
#ifndef LAB_INSPECTOR_TEXT_H
#define LAB_INSPECTOR_TEXT_H

#include <stdbool.h>
#include <stdio.h>

struct text {
    FILE *out;
    char *bytes; ///< Once it is closed, for the caller to free.
    size_t size;
};

/// Close it whether or not this succeeds.
static inline bool text_open(struct text *text)
{
    *text = (struct text){0};
    text->out = open_memstream(&text->bytes, &text->size);
    return text->out;
}

/// Whether all that was written is there.
static inline bool text_close(struct text *text)
{
    bool is_whole = text->out && !ferror(text->out);
    return text->out && fclose(text->out) == 0 && is_whole;
}

#endif
