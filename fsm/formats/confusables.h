// Characters that look like ASCII and are not. They come with text from a web page or a word
// processor, and a fault that they cause cannot be seen on the screen.
#ifndef FSM_FORMATS_CONFUSABLES_H
#define FSM_FORMATS_CONFUSABLES_H

#include "base/array.h"

#include <string.h>

/// What to add to a message about this text if its first line holds one; otherwise "".
static inline const char *lookalike_hint(const char *text, size_t size)
{
    static const char space[] = "; the line has a no-break space: type a plain one";
    static const char quote[] = "; the line has a curly quote: type a straight one";
    static const char dash[] = "; the line has a typographic dash: type a hyphen";
    static const char unseen[] = "; the line has an invisible character: type it again";
    static const struct {
        const char *character, *hint;
    } known[] = {
        {u8"\u00a0", space}, {u8"\u202f", space}, {u8"\u2018", quote},  {u8"\u2019", quote},
        {u8"\u201c", quote}, {u8"\u201d", quote}, {u8"\u201e", quote},  {u8"\u2013", dash},
        {u8"\u2014", dash},  {u8"\u2212", dash},  {u8"\u200b", unseen}, {u8"\ufeff", unseen},
    };
    for (size_t at = 0; at < size && text[at] != '\n' && text[at] != '\r'; at++) {
        for (size_t i = 0; (text[at] & 0x80) && i < COUNT_OF(known); i++) {
            size_t length = strlen(known[i].character);
            if (length <= size - at && memcmp(text + at, known[i].character, length) == 0) {
                return known[i].hint;
            }
        }
    }
    return "";
}

#endif
