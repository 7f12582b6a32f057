// The globals that scripts see: In(), the system variables, console, Math.random() and Date.
#include "base/array.h"
#include "fsm/formats/scxml/runtime/compile.h"
#include "fsm/formats/scxml/runtime/runtime.h"
#include "fsm/formats/scxml/runtime/values.h"

#define EVENT DUK_HIDDEN_SYMBOL("event")
#define PROCESSORS DUK_HIDDEN_SYMBOL("processors")

bool globals_is_in(const struct session *session, const char *state)
{
    fsm_state_id id = fsm_machine_find_state(session->program->machine, state);
    return id.index && fsm_exec_is_active(session->exec, id);
}

static duk_ret_t in(duk_context *js)
{
    duk_push_boolean(js, globals_is_in(run_under_way(js)->session, heap_to_text(js)));
    return 1;
}

static duk_ret_t get_globals(duk_context *js)
{
    globals_push(run_under_way(js));
    return 1;
}

static duk_ret_t get_event(duk_context *js)
{
    globals_push(run_under_way(js));
    duk_get_prop_literal(js, -1, EVENT);
    return 1;
}

static duk_ret_t get_session_id(duk_context *js)
{
    duk_push_string(js, session_id(run_under_way(js)->session));
    return 1;
}

static duk_ret_t get_name(duk_context *js)
{
    heap_push_text(js, session_header(run_under_way(js)->session, "name"));
    return 1;
}

static void put_processor(duk_context *js, const fsm_scxml_processor *processor, const char *id)
{
    duk_push_object(js);
    heap_push_text(js, processor->location ? processor->location : "");
    duk_push_string(js, id);
    duk_concat(js, 2);
    duk_put_prop_string(js, -2, "location");
    duk_freeze(js, -1);
    if (processor->short_type) {
        duk_dup_top(js);
        duk_put_prop_string(js, -3, processor->short_type);
    }
    duk_put_prop_string(js, -2, processor->type);
}

static duk_ret_t get_processors(duk_context *js)
{
    static const fsm_scxml_processor scxml = {SCXML_PROCESSOR, "scxml", SESSION_PREFIX};
    struct run *run = run_under_way(js);
    const fsm_scxml_processor *other = run->session->host->options.processor;
    globals_push(run);
    if (!duk_get_prop_string(js, 0, PROCESSORS)) {
        duk_push_object(js);
        put_processor(js, &scxml, session_id(run->session));
        if (other) {
            put_processor(js, other, session_id(run->session));
        }
        duk_freeze(js, -1);
        duk_dup_top(js);
        duk_put_prop_string(js, 0, PROCESSORS);
    }
    return 1;
}

static const struct {
    const char *name;
    duk_c_function get;
} system_variables[] = {
    {"_event", get_event},       {"_sessionid", get_session_id},
    {"_name", get_name},         {"_ioprocessors", get_processors},
    {"globalThis", get_globals},
};

static duk_ret_t refuse_change(duk_context *js)
{
    heap_throw(js, "%s is read-only", system_variables[duk_get_current_magic(js)].name);
}

void globals_install(duk_context *js)
{
    duk_push_global_object(js);
    for (size_t i = 0; i < COUNT_OF(system_variables); i++) {
        duk_push_string(js, system_variables[i].name);
        duk_push_c_function(js, system_variables[i].get, 0);
        duk_push_c_function(js, refuse_change, 0);
        duk_set_magic(js, -1, (duk_int_t)i);
        duk_def_prop(js, -4,
                     DUK_DEFPROP_HAVE_GETTER | DUK_DEFPROP_HAVE_SETTER |
                         DUK_DEFPROP_CLEAR_CONFIGURABLE);
    }
    duk_push_c_function(js, in, 1);
    duk_put_prop_string(js, -2, "In");
    duk_pop(js);
}

static void make_global(fsm_scxml_host *host, void *globals)
{
    if (host->globals != globals) {
        host->globals = NULL;
        duk_push_heapptr(host->heap.js, globals);
        duk_set_global_object(host->heap.js);
        host->globals = globals;
    }
}

void globals_push(struct run *run)
{
    struct session *session = run->session;
    if (!session->globals) {
        duk_push_object(run->js);
        duk_push_heapptr(run->js, session->host->heap.builtins);
        duk_set_prototype(run->js, -2);
        session->globals = heap_keep(run->js);
    }
    make_global(session->host, session->globals);
    duk_push_heapptr(run->js, session->globals);
}

void globals_leave(struct run *run)
{
    make_global(run->session->host, run->session->host->heap.builtins);
}

void globals_declare(struct run *run, const char *name)
{
    globals_push(run);
    heap_push_text(run->js, name);
    duk_dup_top(run->js);
    if (!duk_has_prop(run->js, -3)) {
        duk_push_undefined(run->js);
        duk_put_prop(run->js, -3);
    } else {
        duk_pop(run->js);
    }
    duk_pop(run->js);
}

void globals_bind_event(struct run *run, const fsm_event *event, const struct note *note)
{
    duk_context *js = run->js;
    globals_push(run);
    duk_push_object(js);
    duk_dup_top(js);
    duk_put_prop_literal(js, -3, EVENT); // First, so that bad data cannot leave the last one bound.
    heap_put_text(js, "name", event->name);
    heap_put_text(js, "type",
                  event->kind == FSM_EVENT_INTERNAL   ? "internal"
                  : event->kind == FSM_EVENT_PLATFORM ? "platform"
                                                      : "external");
    heap_put_text(js, "sendid", event->id);
    heap_put_text(js, "origin", note->origin);
    heap_put_text(js, "origintype",
                  note->origin && !note->origin_type ? SCXML_PROCESSOR : note->origin_type);
    heap_put_text(js, "invokeid", note->invoke_id);
    heap_put_text(js, "raw", note->raw ? note->raw : event->data);
    value_push_content(js, event->data);
    duk_put_prop_literal(js, -2, "data");
    duk_freeze(js, -1);
    duk_pop_2(js);
}

// console, and a Math.random() and a Date that repeat in every run.

void builtins_seed(struct session *session, uint64_t number)
{
    struct rng seeder = {session->host->options.seed};
    seeder.state = rng_u64(&seeder) + number;
    session->random.state = rng_u64(&seeder);
}

static void reseed_session(void *session, void *unused, const xmlChar *id)
{
    (void)unused;
    builtins_seed(session, strtoull((const char *)id, NULL, 10));
}

void fsm_scxml_host_reseed(fsm_scxml_host *host, uint64_t seed)
{
    host->options.seed = seed;
    xmlHashScan(host->sessions, reseed_session, NULL);
}

static duk_ret_t random_number(duk_context *js)
{
    duk_push_number(js, (double)(rng_u64(&run_under_way(js)->session->random) >> 11) * 0x1p-53);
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
    budget_instrument(js);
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
    for (size_t i = 0; i < COUNT_OF(names); i++) {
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
