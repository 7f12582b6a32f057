#include "fsm/exec/inbox.h"

#include "fsm/exec/exec.h"

#include <string.h>

static void recycle(struct inbox *inbox, struct letter *letter)
{
    if (letter) {
        heap_free(&inbox->heap, letter->long_text);
        inbox->bytes -= letter->size;
        *letter = (struct letter){.next = inbox->spare};
        inbox->spare = letter;
    }
}

void inbox_open(struct inbox *inbox, struct heap heap)
{
    inbox->heap = heap;
    for (int i = 0; i < POOLED_LETTERS; i++) {
        recycle(inbox, &inbox->pool[i]);
    }
}

/// What pointed into `from` points to the same place in `to`.
static void *rebase(const void *pointer, struct inbox *to, const struct inbox *from)
{
    uintptr_t offset = (uintptr_t)pointer - (uintptr_t)from;
    return offset < sizeof *from ? (char *)to + offset : (void *)pointer;
}

static struct letter *rebase_letters(struct letter *first, struct inbox *to,
                                     const struct inbox *from)
{
    first = rebase(first, to, from);
    for (struct letter *letter = first; letter; letter = letter->next) {
        letter->next = rebase(letter->next, to, from);
        letter->event.name = rebase(letter->event.name, to, from);
        letter->event.data = rebase(letter->event.data, to, from);
        letter->event.id = rebase(letter->event.id, to, from);
        letter->event.note = rebase(letter->event.note, to, from);
    }
    return first;
}

void inbox_move(struct inbox *to, struct inbox *from)
{
    *to = *from;
    for (struct queue *queue = to->queues; queue < to->queues + QUEUE_COUNT; queue++) {
        queue->first = rebase_letters(queue->first, to, from);
        queue->last = rebase(queue->last, to, from);
    }
    to->spare = rebase_letters(to->spare, to, from);
    to->current = rebase_letters(to->current, to, from);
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
    for (struct letter *letter = inbox->spare, *next; letter; letter = next) {
        next = letter->next;
        if ((uintptr_t)letter - (uintptr_t)inbox->pool >= sizeof inbox->pool) {
            heap_free(&heap, letter);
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

static struct letter *write_letter(struct inbox *inbox, const fsm_event *event, size_t size)
{
    struct letter *letter =
        inbox->spare ? inbox->spare : heap_take(&inbox->heap, 1, sizeof *letter);
    if (!letter) {
        return NULL;
    }
    inbox->spare = letter->next;
    if (size > sizeof letter->short_text &&
        !(letter->long_text = heap_take(&inbox->heap, 1, size))) {
        recycle(inbox, letter);
        return NULL;
    }
    char *at = letter->long_text ? letter->long_text : letter->short_text;
    letter->event = *event;
    letter->event.name = copy_to(&at, event->name);
    letter->event.data = copy_to(&at, event->data);
    letter->event.id = copy_to(&at, event->id);
    letter->event.note = copy_to(&at, event->note);
    letter->size = size;
    inbox->bytes += size;
    return letter;
}

fsm_status inbox_add(struct inbox *inbox, enum queue_name queue, const fsm_event *event,
                     fsm_time due)
{
    size_t size =
        size_of(event->name) + size_of(event->data) + size_of(event->id) + size_of(event->note);
    if (inbox->waiting >= FSM_MAX_EVENTS || size > FSM_MAX_EVENT_BYTES - inbox->bytes) {
        return FSM_ERROR_LIMIT;
    }
    struct letter *letter = write_letter(inbox, event, size);
    if (!letter) {
        return FSM_ERROR_MEMORY;
    }
    struct queue *into = &inbox->queues[queue];
    letter->due = queue == QUEUE_DELAYED ? due : 0;
    struct letter **link =
        into->last && into->last->due <= letter->due ? &into->last->next : &into->first;
    while (*link && (*link)->due <= letter->due) {
        link = &(*link)->next;
    }
    letter->next = *link;
    *link = letter;
    into->last = letter->next ? into->last : letter;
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
    exec_stir(exec);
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
    for (struct letter **link = &delayed->first, *letter; (letter = *link);) {
        if (letter->event.id && strcmp(letter->event.id, id) == 0) {
            *link = letter->next;
            delayed->count--;
            exec_inbox(exec)->waiting--;
            recycle(exec_inbox(exec), letter);
        } else {
            delayed->last = letter;
            link = &letter->next;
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
