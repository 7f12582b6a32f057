// Numbering the event names that a machine's transitions use.
//
// An event's key is that of the longest descriptor that takes it. Any other that does is the start
// of that one, so events with the same key fire the same transitions. Key 0 is for all the rest.
#include "fsm/exec/inbox.h"
#include "fsm/machine/machine.h"

#include <botwright/fsm/image.h>

#include <stdlib.h>
#include <string.h>

static int by_letters(const void *left, const void *right)
{
    const struct descriptor *a = left;
    const struct descriptor *b = right;
    int order = memcmp(a->word, b->word, a->length < b->length ? a->length : b->length);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

static int by_name(const void *descriptor, const void *event)
{
    const char *name = ((const fsm_event *)event)->name;
    return by_letters(descriptor, &(struct descriptor){name, strlen(name)});
}

static void keep_names(fsm_machine *machine, const struct descriptor *words, uint32_t count,
                       size_t size)
{
    machine->events = heap_take(&machine->heap, 1, (count + 1) * sizeof(fsm_event) + size);
    if (!machine->events) {
        return;
    }
    char *text = (char *)(machine->events + count + 1);
    machine->events[0].name = "";
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || by_letters(&words[i - 1], &words[i]) != 0) {
            machine->events[++machine->event_count].name =
                memcpy(text, words[i].word, words[i].length);
            text += words[i].length + 1;
        }
    }
}

void plan_event_keys(fsm_machine *machine)
{
    ARRAY_OF(struct descriptor) words = {0};
    size_t size = 0;
    for (uint32_t i = 0; i < machine->image.header->transition_count; i++) {
        const char *at = machine->transitions[i].event;
        size_t length = at && !machine->heap.exhausted ? strlen(at) + 1 : 0;
        machine->event_text = length > machine->event_text ? length : machine->event_text;
        machine->heap.exhausted |= (size += length) > FSM_MAX_IMAGE;
        for (struct descriptor next; length && next_descriptor(&at, &next);) {
            struct descriptor *word = next.length ? ARRAY_GROW(&machine->heap, &words, 1) : NULL;
            if (word) {
                *word = next;
            }
        }
    }
    if (words.count && !machine->heap.exhausted) {
        qsort(words.items, words.count, sizeof *words.items, by_letters);
    }
    if (!machine->heap.exhausted) {
        keep_names(machine, words.items, words.count, size);
    }
    heap_free(&machine->heap, words.items);
}

static uint32_t find_key(const fsm_machine *machine, struct descriptor word)
{
    const fsm_event *found =
        bsearch(&word, machine->events + 1, machine->event_count, sizeof *found, by_name);
    return found ? (uint32_t)(found - machine->events) : 0;
}

uint32_t event_key_of(const fsm_machine *machine, const char *name)
{
    uint32_t key = 0;
    for (size_t length = 1; name[length - 1] && length < machine->event_text; length++) {
        uint32_t longer = !name[length] || name[length] == '.'
                              ? find_key(machine, (struct descriptor){name, length})
                              : 0;
        key = longer ? longer : key;
    }
    return key;
}

fsm_event_id fsm_machine_find_event(const fsm_machine *machine, const char *name)
{
    return (fsm_event_id){name ? find_key(machine, (struct descriptor){name, strlen(name)}) : 0};
}
