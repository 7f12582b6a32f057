#include "fsm/exec/inbox.h"

#include "fsm/exec/exec.h"
#include "fsm/machine/machine.h"

#include <botwright/fsm/image.h>

#include <stdlib.h>
#include <string.h>

static void recycle(struct inbox *inbox, struct inbox_item *item)
{
    if (item) {
        heap_free(&inbox->heap, item->long_text);
        inbox->bytes -= item->size;
        *item = (struct inbox_item){.next = inbox->spare};
        inbox->spare = item;
    }
}

void inbox_open(struct inbox *inbox, struct heap heap)
{
    inbox->heap = heap;
    for (int i = 0; i < POOLED_ITEMS; i++) {
        recycle(inbox, &inbox->pool[i]);
    }
}

/// What pointed into `from` points to the same place in `to`.
static void *rebase(const void *pointer, struct inbox *to, const struct inbox *from)
{
    uintptr_t offset = (uintptr_t)pointer - (uintptr_t)from;
    return offset < sizeof *from ? (char *)to + offset : (void *)pointer;
}

static struct inbox_item *rebase_items(struct inbox_item *first, struct inbox *to,
                                       const struct inbox *from)
{
    first = rebase(first, to, from);
    for (struct inbox_item *item = first; item; item = item->next) {
        item->next = rebase(item->next, to, from);
        item->event.name = rebase(item->event.name, to, from);
        item->event.data = rebase(item->event.data, to, from);
        item->event.id = rebase(item->event.id, to, from);
        item->event.note = rebase(item->event.note, to, from);
    }
    return first;
}

void inbox_move(struct inbox *to, struct inbox *from)
{
    *to = *from;
    for (struct queue *queue = to->queues; queue < to->queues + QUEUE_COUNT; queue++) {
        queue->first = rebase_items(queue->first, to, from);
        queue->last = rebase(queue->last, to, from);
    }
    to->spare = rebase_items(to->spare, to, from);
    to->current = rebase_items(to->current, to, from);
    to->event = from->event ? &to->current->event : NULL;
    to->recent_count = 0;
    *from = (struct inbox){0};
    inbox_open(from, to->heap);
}

void inbox_take(struct inbox *inbox, enum queue_name queue)
{
    struct queue *from = &inbox->queues[queue];
    recycle(inbox, inbox->current);
    inbox->current = from->first;
    from->first = from->first->next;
    from->last = from->first ? from->last : NULL;
    from->count--;
    inbox->waiting--;
    inbox->current->next = NULL;
    inbox->event = &inbox->current->event;
}

void inbox_clear(struct inbox *inbox)
{
    for (enum queue_name queue = 0; queue < QUEUE_COUNT; queue++) {
        while (inbox->queues[queue].first) {
            inbox_take(inbox, queue);
        }
    }
    recycle(inbox, inbox->current);
    inbox->current = NULL;
    inbox->event = NULL;
}

void inbox_close(struct inbox *inbox)
{
    struct heap heap = inbox->heap;
    inbox_clear(inbox);
    for (struct inbox_item *item = inbox->spare, *next; item; item = next) {
        next = item->next;
        if ((uintptr_t)item - (uintptr_t)inbox->pool >= sizeof inbox->pool) {
            heap_free(&heap, item);
        }
    }
}

static size_t size_of(const char *text)
{
    return text ? strlen(text) + 1 : 0;
}

static const char *copy_to(char **at, const char *text)
{
    char *copy = text ? memcpy(*at, text, size_of(text)) : NULL;
    *at += size_of(text);
    return copy;
}

static struct inbox_item *write_item(struct inbox *inbox, const fsm_event *event, size_t size)
{
    struct inbox_item *item =
        inbox->spare ? inbox->spare : heap_take(&inbox->heap, 1, sizeof *item);
    if (!item) {
        return NULL;
    }
    inbox->spare = item->next;
    if (size > sizeof item->short_text && !(item->long_text = heap_take(&inbox->heap, 1, size))) {
        recycle(inbox, item);
        return NULL;
    }
    char *at = item->long_text ? item->long_text : item->short_text;
    item->event = *event;
    item->event.name = copy_to(&at, event->name);
    item->event.data = copy_to(&at, event->data);
    item->event.id = copy_to(&at, event->id);
    item->event.note = copy_to(&at, event->note);
    item->size = size;
    inbox->bytes += size;
    return item;
}

fsm_status inbox_add(struct inbox *inbox, enum queue_name queue, const fsm_event *event,
                     fsm_time due)
{
    size_t size =
        size_of(event->name) + size_of(event->data) + size_of(event->id) + size_of(event->note);
    if (inbox->waiting >= FSM_MAX_EVENTS || size > FSM_MAX_EVENT_BYTES - inbox->bytes) {
        return FSM_ERROR_LIMIT;
    }
    struct inbox_item *item = write_item(inbox, event, size);
    if (!item) {
        return FSM_ERROR_MEMORY;
    }
    struct queue *into = &inbox->queues[queue];
    item->due = queue == QUEUE_DELAYED ? due : 0;
    struct inbox_item **link =
        into->last && into->last->due <= item->due ? &into->last->next : &into->first;
    while (*link && (*link)->due <= item->due) {
        link = &(*link)->next;
    }
    item->next = *link;
    *link = item;
    into->last = item->next ? into->last : item;
    into->count++;
    inbox->waiting++;
    return FSM_OK;
}

fsm_status fsm_exec_post(fsm_exec *exec, const fsm_event *event)
{
    if (!event->name || !*event->name || (unsigned)event->kind > FSM_EVENT_PLATFORM ||
        event->delay < 0 || event->ago < 0 || event->delay > FSM_MAX_TIME ||
        event->delay > INT64_MAX - exec->now) {
        return FSM_ERROR_ARGUMENT;
    }
    if (!exec_inbox(exec) || exec->stage > EXEC_RUNNING) {
        return FSM_OK;
    }
    enum queue_name queue = event->delay                        ? QUEUE_DELAYED
                            : event->kind == FSM_EVENT_EXTERNAL ? QUEUE_EXTERNAL
                                                                : QUEUE_INTERNAL;
    exec_note_work(exec);
    struct inbox *inbox = exec_inbox(exec);
    fsm_status status = inbox_add(inbox, queue, event, fsm_exec_event_time(exec) + event->delay);
    if (status != FSM_OK && event->kind == FSM_EVENT_PLATFORM && exec_is_busy(exec)) {
        inbox->loss = status;
    }
    return status;
}

fsm_time fsm_exec_event_time(const fsm_exec *exec)
{
    return exec->now - (exec_inbox(exec) ? exec_inbox(exec)->lateness : 0);
}

void fsm_exec_cancel_event(fsm_exec *exec, const char *id)
{
    if (!exec_inbox(exec) || !id) {
        return;
    }
    struct queue *delayed = &exec_inbox(exec)->queues[QUEUE_DELAYED];
    delayed->last = NULL;
    for (struct inbox_item **link = &delayed->first, *item; (item = *link);) {
        if (item->event.id && strcmp(item->event.id, id) == 0) {
            *link = item->next;
            delayed->count--;
            exec_inbox(exec)->waiting--;
            recycle(exec_inbox(exec), item);
        } else {
            delayed->last = item;
            link = &item->next;
        }
    }
}

bool next_descriptor(const char **at, struct descriptor *descriptor)
{
    const char *word = *at + strspn(*at, EVENT_SEPARATORS);
    size_t length = strcspn(word, EVENT_SEPARATORS);
    *at = word + length;
    length -= length && word[length - 1] == '*' && (length == 1 || word[length - 2] == '.');
    length -= length && word[length - 1] == '.';
    *descriptor = (struct descriptor){word, length};
    return *word;
}

bool descriptors_match(const char *descriptors, const char *name)
{
    for (struct descriptor next; next_descriptor(&descriptors, &next);) {
        size_t length = next.length;
        if (length == 0 ||
            (strncmp(next.word, name, length) == 0 && (!name[length] || name[length] == '.'))) {
            return true;
        }
    }
    return false;
}

// Numbering the event names that a machine's transitions use.
//
// An event's key is that of the longest descriptor that takes it. Any other that does is the start
// of that one, so events with the same key fire the same transitions. Key 0 is for all the rest.

static int by_items(const void *left, const void *right)
{
    const struct descriptor *a = left;
    const struct descriptor *b = right;
    int order = memcmp(a->word, b->word, a->length < b->length ? a->length : b->length);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

static int by_name(const void *descriptor, const void *event)
{
    const char *name = ((const fsm_event *)event)->name;
    return by_items(descriptor, &(struct descriptor){name, strlen(name)});
}

static void keep_names(fsm_machine *machine, const struct descriptor *words, uint32_t count,
                       size_t size)
{
    size_t room_for_text = size / sizeof(fsm_event) + 1;
    machine->events = heap_take(&machine->heap, count + 1 + room_for_text, sizeof(fsm_event));
    if (!machine->events) {
        return;
    }
    char *text = (char *)(machine->events + count + 1);
    machine->events[0].name = "";
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || by_items(&words[i - 1], &words[i]) != 0) {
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
        qsort(words.items, words.count, sizeof *words.items, by_items);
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
