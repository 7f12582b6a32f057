#include "lab/standings/plots.h"

#include "lab/standings/markup.h"

#define MOST_STEPS 6

/// A curve's frame, in the units of its viewBox.
enum {
    LEFT = 48,
    RIGHT = 460,
    TOP = 12,
    BOTTOM = 212
};

struct axis {
    double low, step;
    int steps;
};

static const struct axis percent_axis = {0, 25, 4};

/// With ticks at round numbers.
static struct axis axis_around(double low, double high)
{
    double least = high / MOST_STEPS - low / MOST_STEPS;
    least = least > 0 ? least : 1;
    double unit = pow(10, floor(log10(least)));
    double step = unit * (least <= unit ? 1 : least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10);
    double first = floor(low / step), steps = ceil(high / step) - first;
    return (struct axis){first * step, step, (int)fmax(1, fmin(steps, MOST_STEPS + 2))};
}

static double tick_of(struct axis axis, int index)
{
    return axis.low + index * axis.step;
}

/// From 0 to 1.
static double place_on(struct axis axis, double value)
{
    return (value - axis.low) / axis.step / axis.steps;
}

static struct axis elo_axis(const json_t *bots)
{
    double low = -10, high = 10;
    FOR_EACH_ITEM(bot, bots) {
        struct estimate elo = field_estimate(bot, "elo");
        low = fmin(low, elo.low);
        high = fmax(high, elo.high);
    }
    return axis_around(low, high);
}

static void plot_scale(struct axis axis, const char *unit, FILE *out)
{
    fputs("<th class=plot><svg aria-hidden=true>", out);
    for (int i = 0; i <= axis.steps; i++) {
        fprintf(out, "<text x='%.1f%%' y='20'>%g%s</text>", 100.0 * i / axis.steps,
                tick_of(axis, i), unit);
    }
    fputs("</svg></th>", out);
}

/// `even` is the value at which nobody is ahead.
static void plot_interval(struct axis axis, double even, struct estimate estimate, FILE *out)
{
    fputs("<td class=plot><svg aria-hidden=true>", out);
    for (int i = 0; i <= axis.steps; i++) {
        double x = 100.0 * i / axis.steps;
        fprintf(out, "<line class=%s x1='%.1f%%' x2='%.1f%%' y2='100%%'/>",
                tick_of(axis, i) == even ? "even" : "grid", x, x);
    }
    if (isfinite(estimate.value)) {
        fprintf(out,
                "<g class=%s><line class=span x1='%.2f%%' x2='%.2f%%' y1='50%%' y2='50%%'/>"
                "<circle cx='%.2f%%' cy='50%%' r='4.5'/></g>",
                estimate.low > even    ? "above"
                : estimate.high < even ? "below"
                                       : "level",
                100 * place_on(axis, estimate.low), 100 * place_on(axis, estimate.high),
                100 * place_on(axis, estimate.value));
    }
    fputs("</svg></td>", out);
}

static struct estimate percent_won(const json_t *bot)
{
    struct estimate rate = field_estimate(bot, "win_rate");
    return (struct estimate){100 * rate.value, 100 * rate.low, 100 * rate.high};
}

void plot_ranking(const json_t *ranking, FILE *out)
{
    static const struct column rating[] = {
        {"Bot", "name", CELL_NAME}, {"Elo", "elo", CELL_ELO}, {0}};
    static const struct column rate[] = {{"Win rate", "win_rate", CELL_PERCENT}, {0}};
    struct axis axis = elo_axis(ranking);
    fputs("<div class=scroll><table><tr><th>#</th>", out);
    markup_headings(rating, out);
    plot_scale(axis, "", out);
    markup_headings(rate, out);
    plot_scale(percent_axis, "%", out);
    FOR_EACH_ITEM(bot, ranking) {
        fprintf(out, "</tr>\n<tr><td>%zu</td>", bot_at + 1);
        markup_cells(bot, rating, out);
        plot_interval(axis, 0, field_estimate(bot, "elo"), out);
        markup_cells(bot, rate, out);
        plot_interval(percent_axis, 50, percent_won(bot), out);
    }
    fputs("</tr></table></div>\n", out);
}

struct curve {
    const json_t *bots;
    const char *parameter;
    struct axis across, up;
};

static double value_at(const struct curve *curve, size_t index)
{
    const json_t *swept = json_object_get(json_array_get(curve->bots, index), "swept");
    return field_number(swept, curve->parameter);
}

static double x_of(const struct curve *curve, double value)
{
    return LEFT + (RIGHT - LEFT) * place_on(curve->across, value);
}

static double y_of(const struct curve *curve, double percent)
{
    return BOTTOM - (BOTTOM - TOP) * place_on(curve->up, percent);
}

static void plot_frame(const struct curve *curve, FILE *out)
{
    for (int i = 0; i <= curve->up.steps; i++) {
        double tick = tick_of(curve->up, i), y = y_of(curve, tick);
        fprintf(out, "<path class=%s d='M%d %.1fH%d'/><text x='%d' y='%.1f'>%g%%</text>",
                tick == 50 ? "even" : "grid", LEFT, y, RIGHT, LEFT / 2, y + 4, tick);
    }
    for (int i = 0; i <= curve->across.steps; i++) {
        double tick = tick_of(curve->across, i), x = x_of(curve, tick);
        fprintf(out, "<path class=even d='M%.1f %dv4'/><text x='%.1f' y='%d'>%g</text>", x, BOTTOM,
                x, BOTTOM + 18, tick);
    }
    fprintf(out, "<text x='%d' y='%d'>", (LEFT + RIGHT) / 2, BOTTOM + 36);
    markup_between("", curve->parameter, "</text>", out);
}

static void print_point(const struct curve *curve, size_t index, double percent, FILE *out)
{
    fprintf(out, "%.1f,%.1f ", x_of(curve, value_at(curve, index)), y_of(curve, percent));
}

static void plot_band(const struct curve *curve, FILE *out)
{
    fputs("<polygon class=band points='", out);
    FOR_EACH_ITEM(bot, curve->bots) {
        print_point(curve, bot_at, percent_won(bot).high, out);
    }
    for (size_t i = json_array_size(curve->bots); i-- > 0;) {
        print_point(curve, i, percent_won(json_array_get(curve->bots, i)).low, out);
    }
    fputs("'/><polyline points='", out);
    FOR_EACH_ITEM(bot, curve->bots) {
        print_point(curve, bot_at, percent_won(bot).value, out);
    }
    fputs("'/>", out);
}

void plot_curve(const json_t *bots, const char *parameter, struct percent_range range, FILE *out)
{
    struct curve curve = {.bots = bots, .parameter = parameter};
    curve.up = axis_around(range.low, range.high);
    curve.across = axis_around(value_at(&curve, 0), value_at(&curve, json_array_size(bots) - 1));
    fprintf(out, "<svg class=above viewBox='0 0 %d %d'>", RIGHT + 20, BOTTOM + 44);
    plot_frame(&curve, out);
    plot_band(&curve, out);
    FOR_EACH_ITEM(bot, bots) {
        struct estimate rate = percent_won(bot);
        fprintf(out, "<circle%s cx='%.1f' cy='%.1f' r='3.5'><title>",
                json_is_false(json_object_get(bot, "may_be_best")) ? " class=outdone" : "",
                x_of(&curve, value_at(&curve, bot_at)), y_of(&curve, rate.value));
        markup_text(field_text(bot, "name"), out);
        fprintf(out, ": %.1f%% (%.1f to %.1f)</title></circle>", rate.value, rate.low, rate.high);
    }
    fputs("</svg>", out);
}

void plot_shares(const json_t *state, FILE *out)
{
    fprintf(out,
            "<td class=plot><svg aria-hidden=true>"
            "<rect class=level y='4' height='10' width='%.1f%%'/>"
            "<rect class=above y='15' height='4' width='%.1f%%'/>"
            "<rect class=below y='20' height='4' width='%.1f%%'/></svg></td>",
            100 * field_number(state, "share"), 100 * field_number(state, "share_in_wins"),
            100 * field_number(state, "share_in_losses"));
}
