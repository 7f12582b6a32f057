#include "cli/run/display.h"

#include "cli/cli.h"
#include "cli/crash_report.h"
#include "lab/play/text_map.h"

#include <botwright/bot/orders.h>

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define FRAME_TIME FSM_MS(40)
#define MAX_COLUMNS 400
#define MAX_ROWS 150

#define HOME "\033[H"
#define CLEAR_LINE_END "\033[K"

static const char *const line_styles[] = {
    [LINE_EVENT] = "2", [LINE_DECISION] = "1", [LINE_DETAIL] = "2",
    [LINE_LOG] = "36",  [LINE_ALARM] = "33",
};

static const char *const ink_styles[] = {
    [INK_NONE] = "0",  [INK_WALL] = "34",   [INK_FLOOR] = "2",     [INK_SIGHT] = "33",
    [INK_ITEM] = "32", [INK_GOAL] = "1;35", [INK_PLAYER] = "1;31", [INK_SELF] = "1;7",
};

void display_begin(struct display *display, bool watching)
{
    const char *terminal = getenv("TERM");
    const char *no_colour = getenv("NO_COLOR");
    *display = (struct display){PTHREAD_MUTEX_INITIALIZER, .watching = watching,
                                .drawn_at = -FSM_SECONDS(1)};
    display->is_terminal = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    display->coloured = display->is_terminal && !(no_colour && *no_colour);
}

static void set_style(const struct display *display, FILE *out, const char *style)
{
    if (display->coloured) {
        fprintf(out, "\033[0;%sm", style);
    }
}

static void keep_line(struct display *display, enum line_kind kind, const char *line)
{
    struct display_line *last = &display->lines[DISPLAY_LINES - 1];
    memmove(display->lines, display->lines + 1, (DISPLAY_LINES - 1) * sizeof *last);
    last->kind = kind;
    bot_text_copy(last->text, sizeof last->text, line);
}

void display_tell(enum line_kind kind, const char *line, void *user)
{
    struct display *display = user;
    pthread_mutex_lock(&display->lock);
    if (display->watching) {
        keep_line(display, kind, line);
    } else {
        fprintf(stderr, display->coloured ? "\033[%sm%s\033[0m\n" : "%.0s%s\n", line_styles[kind],
                line);
    }
    pthread_mutex_unlock(&display->lock);
}

static void end_line(const struct display *display, FILE *out)
{
    set_style(display, out, "0");
    fputs(display->is_terminal ? CLEAR_LINE_END "\n" : "\n", out);
}

/// Writes as much of a line as leaves the last column free.
static void write_line(const struct display *display, FILE *out, int columns, const char *style,
                       const char *text)
{
    char cut[MAX_COLUMNS + 1];
    bot_text_copy(cut, (size_t)columns, text);
    set_style(display, out, style);
    fputs(cut, out);
    end_line(display, out);
}

static size_t count_units(const bot_view *view, bot_side side)
{
    size_t count = 0;
    for (size_t i = 0; i < view->unit_count; i++) {
        count += view->units[i].side == side && view->units[i].kind == BOT_UNIT_MOBILE;
    }
    return count;
}

static void write_status(const struct display *display, FILE *out, int columns, bot_client *client)
{
    const bot_agent *me = bot_client_agent(client);
    const bot_self *self = &me->view->self;
    char states[MAX_COLUMNS];
    char line[2 * MAX_COLUMNS];
    fsm_exec_describe(bot_client_agent(client)->exec, states, sizeof states);
    const char *map = me->view->level->name;
    double seconds = fsm_time_seconds(me->view->time);
    if (me->view->level->mode == BOT_MODE_STRATEGY) {
        snprintf(line, sizeof line, "%s  %.1f s  units %zu  enemies in sight %zu  [%s]", map,
                 seconds, count_units(me->view, BOT_SIDE_OWN),
                 count_units(me->view, BOT_SIDE_ENEMY), states);
    } else {
        snprintf(line, sizeof line, "%s  %.1f s  health %d  armour %d  score %d  %s  [%s]", map,
                 seconds, self->health, self->armour, self->score,
                 self->alive ? bot_nav_name(bot_orders_in_force(me).nav) : "dead", states);
    }
    write_line(display, out, columns, "1", line);
}

static void write_plan(const struct display *display, FILE *out, int columns, int rows,
                       const bot_agent *me)
{
    struct glyph *glyphs = calloc((size_t)columns * (size_t)rows, sizeof *glyphs);
    if (!glyphs) {
        return;
    }
    text_map_draw(me, glyphs, columns, rows);
    enum ink ink = INK_NONE;
    for (int i = 0; i < columns * rows; i++) {
        if (glyphs[i].ink != ink) {
            ink = glyphs[i].ink;
            set_style(display, out, ink_styles[ink]);
        }
        fputc(glyphs[i].character, out);
        if ((i + 1) % columns == 0) {
            end_line(display, out);
            ink = INK_NONE;
        }
    }
    free(glyphs);
}

static int within(int value, int min, int max)
{
    return value < min ? min : value > max ? max : value;
}

static void write_frame(const struct display *display, FILE *out, bot_client *client)
{
    struct winsize size;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || !size.ws_col) {
        size = (struct winsize){.ws_row = 32, .ws_col = 80};
    }
    int columns = within(size.ws_col, 20, MAX_COLUMNS);
    // Besides the plan there are the status, the legend, the lines, and a row for the cursor.
    int lines = within(size.ws_row - 25, 1, DISPLAY_LINES);
    int rows = within(size.ws_row - 3 - lines - (display->address != NULL), 4, MAX_ROWS);
    write_status(display, out, columns, client);
    write_plan(display, out, columns - 1, rows, bot_client_agent(client));
    write_line(display, out, columns, "2", text_map_legend(bot_client_agent(client)->view));
    if (display->address) {
        char line[MAX_COLUMNS];
        snprintf(line, sizeof line, "Inspector: %s", display->address);
        write_line(display, out, columns, "0", line);
    }
    for (int i = DISPLAY_LINES - lines; i < DISPLAY_LINES; i++) {
        write_line(display, out, columns, line_styles[display->lines[i].kind],
                   display->lines[i].text);
    }
}

static void draw_if_due(struct display *display, bot_client *client, bool is_urgent)
{
    // Into a file or a pipe goes one frame a game second.
    fsm_time now = display->is_terminal ? clock_now() : bot_client_agent(client)->view->time;
    if (!is_urgent &&
        now - display->drawn_at < (display->is_terminal ? FRAME_TIME : FSM_SECONDS(1))) {
        return;
    }
    display->drawn_at = now;

    // A frame goes out in one piece, or it would flicker.
    char *frame = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&frame, &size);
    if (out) {
        if (display->is_terminal) {
            crash_report_set_picture(true);
            fputs(HOME, out);
        }
        write_frame(display, out, client);
        fclose(out);
        fwrite(frame, 1, size, stderr);
    }
    free(frame);
}

void display_update(struct display *display, bot_client *client, bool is_urgent)
{
    pthread_mutex_lock(&display->lock);
    if (display->watching) {
        draw_if_due(display, client, is_urgent);
    }
    pthread_mutex_unlock(&display->lock);
}

void display_end(struct display *display)
{
    pthread_mutex_lock(&display->lock);
    crash_report_set_picture(false);
    display->watching = false;
    pthread_mutex_unlock(&display->lock);
}
