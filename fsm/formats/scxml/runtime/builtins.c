#include "fsm/formats/scxml/runtime/builtins.h"

#include "fsm/formats/scxml/runtime/meter.h"
#include "fsm/formats/scxml/runtime/values.h"

/// SplitMix64.
static uint64_t draw(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

void builtins_seed(struct session *session, uint64_t number)
{
    uint64_t state = session->host->options.seed;
    state = draw(&state) + number;
    session->random = draw(&state);
}

static duk_ret_t random_number(duk_context *js)
{
    duk_push_number(js, (double)(draw(&run_under_way(js)->session->random) >> 11) * 0x1p-53);
    return 1;
}

/// An invoked chart's clock starts at zero, but it lives in the same time as its parent.
static duk_ret_t milliseconds(duk_context *js)
{
    const struct session *session = run_under_way(js)->session;
    fsm_time now = fsm_exec_now(session->exec);
    for (; session->invoker; session = session->invoker->parent) {
        now += session->invoker->started;
    }
    duk_push_number(js, (double)now / 1000); // from microseconds
    return 1;
}

/// Local time is UTC. Duktape reads what is not ISO 8601 by the locale and the time zone.
static const char dates[] =
    "function (elapsed) {"
    "  var Real = Date, dates = Real.prototype, inUtc = dates.toUTCString;"
    "  function now() { return Real.UTC(2000, 0) + Math.floor(elapsed()); }"
    "  function parse(text) { return /^[-+]?\\d{4}/.test(text) ? Real.parse(text) : NaN; }"
    "  function define(object, name, value) {"
    "    Object.defineProperty(object, name, {value: value, writable: true, configurable: true});"
    "  }"
    "  function piece(index) {"
    "    return function () {"
    "      return isNaN(this) ? 'Invalid Date' : inUtc.call(this).split(' ')[index];"
    "    };"
    "  }"
    "  Date = function Date(value) {"
    "    if (!new.target) return inUtc.call(new Real(now()));"
    "    if (arguments.length > 1) return new Real(Real.UTC.apply(null, arguments));"
    "    if (arguments.length == 0) return new Real(now());"
    "    var isText = typeof value == 'string' || value instanceof String;"
    "    return new Real(isText ? parse(value) : +value);"
    "  };"
    "  Date.prototype = dates;"
    "  define(Date, 'UTC', Real.UTC);"
    "  define(Date, 'now', now);"
    "  define(Date, 'parse', parse);"
    "  Object.getOwnPropertyNames(dates).forEach(function (name) {"
    "    if (name.indexOf('UTC') > 0) dates[name.replace('UTC', '')] = dates[name];"
    "  });"
    "  dates.constructor = Date;"
    "  dates.toLocaleString = inUtc;"
    "  dates.toDateString = dates.toLocaleDateString = piece(0);"
    "  dates.toTimeString = dates.toLocaleTimeString = piece(1);"
    "  dates.getTimezoneOffset = function () { return isNaN(this) ? NaN : 0; };"
    "  dates.getYear = function () { return this.getFullYear() - 1900; };"
    "  dates.setYear = function (y) { return this.setFullYear(y >= 0 && y < 100 ? 1900 + +y : y); "
    "};"
    "  performance.now = elapsed;"
    "}";

/// Duktape's sort picks its pivots by the real clock, and so the order of equals. This one merges.
static const char chance[] =
    "function (random) {"
    "  function asText(a, b) { return String(a) > String(b) ? 1 : 0; }"
    "  function sorted(items, compare) {"
    "    if (items.length < 2) return items;"
    "    var right = sorted(items.splice(items.length >> 1, items.length), compare);"
    "    var left = sorted(items, compare), all = [], l = 0, r = 0;"
    "    while (l < left.length && r < right.length)"
    "      all.push(compare(left[l], right[r]) > 0 ? right[r++] : left[l++]);"
    "    return all.concat(left.slice(l), right.slice(r));"
    "  }"
    "  Array.prototype.sort = function sort(compare) {"
    "    var length = this.length >>> 0, items = [], count = 0, i;"
    "    for (i = 0; i < length; i++) {"
    "      count += i in this;"
    "      if (this[i] !== undefined) items.push(this[i]);"
    "    }"
    "    items = sorted(items, compare === undefined ? asText : compare);"
    "    for (i = 0; i < length; i++) if (i < count) this[i] = items[i]; else delete this[i];"
    "    return this;"
    "  };"
    "  Math.random = random;"
    "}";

static void install(duk_context *js, const char *installer, duk_c_function helper)
{
    duk_push_string(js, installer);
    meter_source(js);
    duk_push_string(js, "builtin");
    duk_compile(js, DUK_COMPILE_FUNCTION);
    duk_push_c_function(js, helper, 0);
    duk_call(js, 1);
    duk_pop(js);
}

static duk_ret_t log_line(duk_context *js)
{
    const fsm_scxml_host_options *options = &run_under_way(js)->session->host->options;
    if (!options->log) {
        return 0;
    }
    duk_idx_t count = duk_get_top(js);
    duk_require_stack(js, count + HEAP_STACK_ROOM);
    duk_push_string(js, " ");
    for (duk_idx_t i = 0; i < count; i++) {
        duk_dup(js, i);
        value_to_plain(js);
    }
    duk_join(js, count);
    options->log("", duk_get_string(js, -1), options->user);
    return 0;
}

static void install_console(duk_context *js)
{
    static const char *const names[] = {"log", "info", "warn", "error", "debug"};
    duk_push_object(js);
    duk_push_c_function(js, log_line, DUK_VARARGS);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        duk_dup_top(js);
        duk_put_prop_string(js, -3, names[i]);
    }
    duk_pop(js);
    duk_put_global_string(js, "console");
}

void builtins_install(duk_context *js)
{
    install_console(js);
    install(js, dates, milliseconds);
    install(js, chance, random_number);
}
