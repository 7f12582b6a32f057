// Checking a parsed chart: its elements and attributes, its data model, and its ECMAScript's
// syntax.
#include "base/array.h"
#include "fsm/formats/confusables.h"
#include "fsm/formats/scxml/passes.h"
#include "fsm/formats/scxml/runtime/compile.h"

#include <stdio.h>
#include <string.h>

// Which elements SCXML 1.0 has, what each may hold, and which attributes it takes.

#define QT_NAMESPACE "http://www.qt.io/2015/02/scxml-ext"
#define ACTIONS "raise if foreach log assign script send cancel"
#define IN_ANY_STATE "onentry onexit transition state parallel history datamodel invoke"

enum content {
    CONTENT_ELEMENTS,
    CONTENT_TEXT,
    CONTENT_DATA
};

/// Each list is of words. In `needs` and `rivals` a word is a group of names that "|" joins, in
/// which "<name>" is a child and "content" without brackets is anything between the tags.
static const struct rule {
    const char *name;
    const char *attributes;
    const char *children;
    const char *single; ///< Children of which there is one at most.
    const char *needs;  ///< At least one of each group.
    const char *rivals; ///< At most one of each group.
    enum content content;
} rules[] = {
    {"scxml", "initial name version datamodel binding profile exmode",
     "state parallel final initial datamodel script", .single = "initial datamodel",
     .rivals = "initial|<initial>"},
    {"state", "id initial src", IN_ANY_STATE " initial final", .single = "initial datamodel",
     .rivals = "initial|<initial>"},
    {"parallel", "id src", IN_ANY_STATE " final", .single = "datamodel"},
    {"final", "id", "onentry onexit donedata", .single = "donedata"},
    {"history", "id type", "transition", .single = "transition"},
    {"initial", "id", "transition", .single = "transition", .needs = "<transition>"},
    {"transition", "event cond target type", ACTIONS, .needs = "event|cond|target"},
    {"onentry", .children = ACTIONS},
    {"onexit", .children = ACTIONS},
    {"raise", "event", .needs = "event"},
    {"if", "cond", ACTIONS " elseif else", .single = "else", .needs = "cond"},
    {"elseif", "cond", .needs = "cond"},
    {"else"},
    {"foreach", "array item index", ACTIONS, .needs = "array item"},
    {"log", "label expr"},
    {"datamodel", .children = "data"},
    {"data", "id src expr type", .needs = "id", .rivals = "src|expr|content",
     .content = CONTENT_DATA},
    {"assign", "location expr", .needs = "location", .rivals = "expr|content",
     .content = CONTENT_DATA},
    {"donedata", .children = "content param", .single = "content", .rivals = "<content>|<param>"},
    {"content", "expr", .rivals = "expr|content", .content = CONTENT_DATA},
    {"param", "name expr location", .needs = "name expr|location", .rivals = "expr|location"},
    {"script", "src", .rivals = "src|content", .content = CONTENT_TEXT},
    {"send",
     "event eventexpr target targetexpr type typeexpr id idlocation delay delayexpr namelist",
     "content param", .single = "content", .needs = "event|eventexpr|type|typeexpr|<content>",
     .rivals = "event|eventexpr target|targetexpr type|typeexpr id|idlocation delay|delayexpr "
               "namelist|<content> <param>|<content>"},
    {"cancel", "sendid sendidexpr", .needs = "sendid|sendidexpr", .rivals = "sendid|sendidexpr"},
    {"invoke", "type typeexpr src srcexpr id idlocation namelist autoforward",
     "content param finalize", .single = "content finalize",
     .rivals = "type|typeexpr src|srcexpr|<content> id|idlocation"},
    {"finalize", .children = ACTIONS},
};

static const struct choice {
    const char *element;
    const char *attribute;
    const char *one;
    const char *other;
} choices[] = {
    {"scxml", "binding", "early", "late"},
    {"history", "type", "shallow", "deep"},
    {"transition", "type", "external", "internal"},
    {"invoke", "autoforward", "true", "false"},
};

/// What the drafts had and the Recommendation dropped. Without an attribute, the whole element.
static const struct relic {
    const char *elements;
    const char *attribute;
    const char *remedy;
} relics[] = {
    {"state", "final", "use <final>"},
    {"scxml", "initialstate", "use \"initial\""},
    {"transition", "anchor", "use <history>"},
    {"assign", "dataid", "use \"location\""},
    {"assign", "name", "use \"location\""},
    {"send", "sendid", "use \"id\""},
    {"send invoke", "targettype", "use \"type\""},
    {"anchor", NULL, "use <history>"},
    {"validate", NULL, "check the data in a <script>"},
    {"var", NULL, "use <data>"},
    {"exit", NULL, "go to a <final> state"},
};

struct check {
    const struct chart *chart;
    bool failed;
};

#define REFUSE_AT(check, place, status, ...) \
    ((check)->failed = true,                 \
     fsm_builder_add_fault((check)->chart->builder, place, status, __VA_ARGS__))
#define REFUSE(check, element, status, ...) \
    REFUSE_AT(check, element_place((check)->chart, element), status, __VA_ARGS__)

/// One of the lists above, taken apart.
struct names {
    char text[160];
    const char *items[16];
    size_t count;
};

static void split(struct names *names, const char *list, size_t length, const char *separator)
{
    length = length < sizeof names->text ? length : sizeof names->text - 1;
    memcpy(names->text, list, length);
    names->text[length] = '\0';
    names->count = 0;
    char *rest;
    for (char *name = strtok_r(names->text, separator, &rest);
         name && names->count < COUNT_OF(names->items); name = strtok_r(NULL, separator, &rest)) {
        names->items[names->count++] = name;
    }
}

struct phrase {
    char text[160];
};

static struct phrase did_you_mean(const char *wrong, const char *list)
{
    struct names names;
    split(&names, list ? list : "", list ? strlen(list) : 0, " ");
    const char *meant = fsm_suggest(wrong, names.items, names.count);
    struct phrase phrase = {""};
    if (meant) {
        snprintf(phrase.text, sizeof phrase.text, "; did you mean \"%s\"?", meant);
    }
    return phrase;
}

/// "a, b or c".
static struct phrase enumerate(const struct names *names, const char *last_joint)
{
    struct phrase phrase = {""};
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        bool is_attribute = *name != '<' && strcmp(name, "content") != 0;
        const char *joint = i + 1 < names->count ? ", " : last_joint;
        size_t used = strlen(phrase.text);
        snprintf(phrase.text + used, sizeof phrase.text - used, is_attribute ? "%s\"%s\"" : "%s%s",
                 i ? joint : "", name);
    }
    return phrase;
}

static const struct rule *find_rule(const xmlNode *element)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (strcmp(rules[i].name, element_name(element)) == 0) {
            return &rules[i];
        }
    }
    return NULL;
}

static const char *find_remedy(const xmlNode *element, const xmlChar *name)
{
    for (size_t i = 0; i < COUNT_OF(relics); i++) {
        if (element_is(element, relics[i].elements) &&
            xmlStrEqual(BAD_CAST relics[i].attribute, name)) {
            return relics[i].remedy;
        }
    }
    return NULL;
}

static bool is_in(const xmlNs *space, const char *uri)
{
    return space && xmlStrEqual(space->href, BAD_CAST uri);
}

/// The root's namespace counts as SCXML's, whatever it is, and so does none at all.
static bool is_foreign(const struct chart *chart, const xmlNode *element)
{
    if (!element->ns) {
        return strchr(element_name(element), ':');
    }
    return !is_in(element->ns, SCXML_NAMESPACE) &&
           !is_in(chart->root->ns, (const char *)element->ns->href);
}

static bool is_qt_annotation(const xmlNode *element)
{
    return is_in(element->ns, QT_NAMESPACE) || element_is(element, "qt:editorinfo");
}

// Attributes

static void check_attribute(struct check *check, xmlNode *element, const struct rule *rule,
                            const xmlAttr *given)
{
    const char *name = (const char *)given->name;
    const char *known = rule->attributes;
    if (is_in(given->ns, BOTWRIGHT_NAMESPACE)) {
        known = element_is(element, "state parallel final") ? "behaviour" : NULL;
    } else if (given->ns || strchr(name, ':')) {
        return;
    }
    if (is_among(name, known)) {
        return;
    }
    fsm_place place = attribute_place(check->chart, element, name);
    const char *remedy = find_remedy(element, given->name);
    if (remedy) {
        REFUSE_AT(check, place, FSM_ERROR_SOURCE, "<%s %s> is not supported; %s", rule->name, name,
                  remedy);
    } else {
        REFUSE_AT(check, place, FSM_ERROR_UNKNOWN, "<%s> has no attribute \"%.60s\"%s", rule->name,
                  name, did_you_mean(name, known).text);
    }
}

static void check_choices(struct check *check, xmlNode *element)
{
    for (const struct choice *choice = choices; choice < choices + COUNT_OF(choices); choice++) {
        const char *value =
            element_is(element, choice->element) ? attribute(element, choice->attribute) : NULL;
        if (value && strcmp(value, choice->one) != 0 && strcmp(value, choice->other) != 0) {
            REFUSE_AT(check, attribute_place(check->chart, element, choice->attribute),
                      FSM_ERROR_TYPE, "\"%s\" of <%s> must be \"%s\" or \"%s\", not \"%.60s\"",
                      choice->attribute, choice->element, choice->one, choice->other, value);
        }
    }
}

static void check_values(struct check *check, xmlNode *element)
{
    check_choices(check, element);
    const char *delay = element_is(element, "send") ? attribute(element, "delay") : NULL;
    if (delay && !parse_duration(delay, &(fsm_time){0})) {
        REFUSE_AT(check, attribute_place(check->chart, element, "delay"), FSM_ERROR_TYPE,
                  "the delay \"%.60s\" must be a time such as \"1.5s\" or \"200ms\", up to 1e9 s",
                  delay);
    }
    const char *id = element_is_state(element) ? attribute(element, "id") : NULL;
    if (id && (strpbrk(id, XML_SPACE) || strcmp(id, FSM_ANY_STATE) == 0)) {
        REFUSE(check, element, FSM_ERROR_NAME,
               "the id \"%.60s\" must be one word, and not \"*\", for a target to name it", id);
        fsm_builder_give_up(check->chart->builder); // each of its words would be unknown
    }
}

/// Editors save a field that was left empty as an empty attribute. An empty location stays, since
/// assigning to it is an error that a chart can catch.
static void drop_blank_attributes(xmlNode *element, const struct rule *rule)
{
    for (xmlAttr *given = element->properties, *next; given; given = next) {
        next = given->next;
        const char *name = (const char *)given->name;
        bool stays = element_is(element, "assign") && is_among(name, "location");
        if (!given->ns && !stays && is_among(name, rule->attributes) &&
            is_blank(attribute(element, name))) {
            xmlRemoveProp(given);
        }
    }
}

// Groups

static bool has(xmlNode *element, const char *name)
{
    if (*name == '<') {
        struct names child;
        split(&child, name, strlen(name), "<>");
        return element_child(element, child.text + 1);
    }
    return strcmp(name, "content") == 0 ? element_has_content(element)
                                        : attribute(element, name) != NULL;
}

/// Leaves in `group` those of its names that the element has.
static size_t keep_present(xmlNode *element, struct names *group)
{
    size_t kept = 0;
    for (size_t i = 0; i < group->count; i++) {
        if (has(element, group->items[i])) {
            group->items[kept++] = group->items[i];
        }
    }
    return kept;
}

static void check_groups(struct check *check, xmlNode *element, const struct rule *rule)
{
    struct names group;
    size_t length;
    for (const char *list = rule->needs, *word; list && (word = next_word(&list, &length));) {
        split(&group, word, length, "|");
        if (keep_present(element, &group) == 0) {
            REFUSE(check, element, FSM_ERROR_STRUCTURE, "<%s> needs %s", rule->name,
                   enumerate(&group, " or ").text);
        }
    }
    for (const char *list = rule->rivals, *word; list && (word = next_word(&list, &length));) {
        split(&group, word, length, "|");
        group.count = keep_present(element, &group);
        if (group.count > 1) {
            REFUSE(check, element, FSM_ERROR_STRUCTURE, "<%s> can have only one of %s", rule->name,
                   enumerate(&group, " and ").text);
        }
    }
}

// Elements

static void check_default_transition(struct check *check, xmlNode *transition)
{
    const char *owner = element_name(transition->parent);
    if (attribute(transition, "event") || attribute(transition, "cond")) {
        REFUSE(check, transition, FSM_ERROR_STRUCTURE,
               "the <transition> of <%s> is always taken, so it can have no event or cond", owner);
    }
    if (!attribute(transition, "target")) {
        REFUSE(check, transition, FSM_ERROR_STRUCTURE, "the <transition> of <%s> needs a target",
               owner);
    }
    if (transition->parent->parent == check->chart->root && xmlFirstElementChild(transition)) {
        REFUSE(check, transition, FSM_ERROR_STRUCTURE,
               "the <initial> of <scxml> can have no actions; put them in an <onentry>");
    }
}

static void check_order(struct check *check, xmlNode *element, const struct rule *rule)
{
    struct names single;
    split(&single, rule->single ? rule->single : "", rule->single ? strlen(rule->single) : 0, " ");
    for (size_t i = 0; i < single.count; i++) {
        bool seen = false;
        FOR_EACH_ELEMENT(child, element) {
            if (seen && element_is(child, single.items[i])) {
                REFUSE(check, child, FSM_ERROR_DUPLICATE, "<%s> can have only one <%s>", rule->name,
                       single.items[i]);
            } else if (seen && element_is(child, "elseif")) {
                REFUSE(check, child, FSM_ERROR_STRUCTURE, "<elseif> cannot come after <else>");
            }
            seen |= element_is(child, single.items[i]);
        }
    }
}

/// Whether a child stays in the tree.
static bool admit(struct check *check, xmlNode *child, const struct rule *parent)
{
    const char *name = element_name(child);
    if (is_foreign(check->chart, child)) {
        // Elsewhere it is an editor's annotation. Here it may be another engine's own action.
        if (is_among("raise", parent->children) && !is_qt_annotation(child)) {
            CHART_FAULT(check->chart, child, FSM_WARNING_SOURCE,
                        "<%.60s> is of another namespace, and does nothing here", name);
        }
        return false;
    }
    if (is_among(name, parent->children)) {
        return true;
    }
    const char *remedy = find_remedy(child, NULL);
    if (remedy) {
        REFUSE(check, child, FSM_ERROR_SOURCE, "<%s> is not supported; %s", name, remedy);
    } else if (find_rule(child)) {
        REFUSE(check, child, FSM_ERROR_STRUCTURE, "<%s> cannot be inside <%s>", name, parent->name);
    } else {
        REFUSE(check, child, FSM_ERROR_UNKNOWN, "SCXML has no element <%.60s>%s", name,
               did_you_mean(name, parent->children).text);
    }
    return false;
}

static void sift_children(struct check *check, xmlNode *element, const struct rule *rule)
{
    for (xmlNode *child = element->children, *next; child; child = next) {
        next = child->next;
        const char *text = child->type == XML_TEXT_NODE ? (const char *)child->content : NULL;
        if (child->type == XML_ELEMENT_NODE && !admit(check, child, rule)) {
            xmlUnlinkNode(child);
            xmlFreeNode(child);
        } else if (rule->content == CONTENT_ELEMENTS && text && !is_blank(text)) {
            text += strspn(text, XML_SPACE);
            size_t length = strcspn(text, "\r\n");
            CHART_FAULT(check->chart, element, FSM_WARNING_SOURCE,
                        "<%s> takes no text, so \"%.*s\" does nothing%s", rule->name,
                        length < 40 ? (int)length : 40, text, lookalike_hint(text, length));
        }
    }
}

/// Whether an element that takes a value has one without its children of other namespaces.
static bool has_other_value(const struct chart *chart, xmlNode *element)
{
    bool has_value = attribute(element, "expr") || attribute(element, "src");
    bool is_content = element_is(element, "content"); // which may mix text and markup
    for (const xmlNode *node = element->children; node; node = node->next) {
        has_value |= node->type == XML_TEXT_NODE && !is_content && !xmlIsBlankNode(node);
        has_value |=
            node->type == XML_ELEMENT_NODE && element_is(node, "scxml") && !is_foreign(chart, node);
    }
    return has_value;
}

/// Markup of another namespace can be a value, so only what cannot be one is taken for an
/// annotation.
static void drop_annotations(const struct chart *chart, xmlNode *element)
{
    bool has_value = has_other_value(chart, element);
    bool has_attribute = attribute(element, "expr") || attribute(element, "src");
    for (xmlNode *child = xmlFirstElementChild(element), *next; child; child = next) {
        next = xmlNextElementSibling(child);
        bool is_spare = has_attribute || (has_value && !element_has_content(child));
        if (is_qt_annotation(child) || (is_spare && is_foreign(chart, child))) {
            xmlUnlinkNode(child);
            xmlFreeNode(child);
        }
    }
}

static void check_element(struct check *check, xmlNode *element)
{
    const struct rule *rule = find_rule(element);
    drop_blank_attributes(element, rule);
    for (const xmlAttr *given = element->properties; given; given = given->next) {
        check_attribute(check, element, rule, given);
    }
    check_values(check, element);
    if (rule->content == CONTENT_DATA) {
        drop_annotations(check->chart, element);
    } else {
        sift_children(check, element, rule);
    }
    check_order(check, element, rule);
    if (element_is(element, "transition") && element_is(element->parent, "initial history")) {
        check_default_transition(check, element);
    } else {
        check_groups(check, element, rule);
    }
}

bool check_grammar(const struct chart *chart)
{
    struct check check = {.chart = chart};
    for (xmlNode *element = chart->root; element; element = next_element(chart, element)) {
        check_element(&check, element);
    }
    return !check.failed;
}

// Which data model a chart has.

static const struct {
    const char *name;
    const char *spellings; ///< Later ones are from the drafts, and from other engines.
} models[] = {
    {"null", "null minimum minimal"},
    {"ecmascript", "ecmascript ECMAScript javascript"},
    {"c", "c C"},
};

static const char *find_model(const char *spelling)
{
    for (size_t i = 0; spelling && i < COUNT_OF(models); i++) {
        if (is_among(spelling, models[i].spellings)) {
            return models[i].name;
        }
    }
    return NULL;
}

static bool has_code_or_value(const xmlNode *element)
{
    return element_has_code(element) || element_is(element, "data content");
}

static bool has_any(const struct chart *chart, bool (*test)(const xmlNode *element))
{
    xmlNode *element = chart->root;
    while (element && !test(element)) {
        element = next_element(chart, element);
    }
    return element;
}

static const char *default_model(const struct chart *chart)
{
    const char *profile = attribute(chart->root, "profile");
    if (find_model(profile)) {
        return find_model(profile);
    }
    if (!has_any(chart, has_code_or_value)) {
        return "null";
    }
    if (profile) {
        fsm_builder_add_fault(
            chart->builder, attribute_place(chart, chart->root, "profile"), FSM_WARNING_SOURCE,
            "the profile \"%.60s\" is unknown, so scripts are taken as ECMAScript", profile);
    }
    return "ecmascript";
}

/// Only in C is a variable declared with a type.
static bool check_types(const struct chart *chart)
{
    bool is_sound = true;
    for (xmlNode *element = chart->root; element; element = next_element(chart, element)) {
        if (element_is(element, "data") && attribute(element, "type")) {
            CHART_FAULT(chart, element, FSM_ERROR_UNKNOWN,
                        "<data> has a \"type\" only with datamodel=\"c\"");
            is_sound = false;
        }
    }
    return is_sound;
}

bool settle_data_model(const struct chart *chart)
{
    const char *given = attribute(chart->root, "datamodel");
    const char *model = given ? find_model(given) : default_model(chart);
    if (!model && !has_any(chart, element_has_code)) {
        model = "null";
    } else if (!model) {
        fsm_builder_add_fault(
            chart->builder, attribute_place(chart, chart->root, "datamodel"), FSM_ERROR_SOURCE,
            "the data model \"%.60s\" is not supported; use \"ecmascript\", \"c\" or \"null\"",
            given);
        return false;
    }
    if (!xmlSetProp(chart->root, BAD_CAST "datamodel", BAD_CAST model)) {
        CHART_FAULT(chart, chart->root, FSM_ERROR_MEMORY, "out of memory");
        return false;
    }
    return strcmp(model, "c") == 0 || check_types(chart);
}

// Compiling a chart's ECMAScript as it is read, only for its faults.

#define EXPRESSIONS "cond expr array eventexpr targetexpr typeexpr delayexpr sendidexpr srcexpr"
#define LOCATIONS "location idlocation item index"

struct checker {
    const struct chart *chart;
    xmlNode *element;
    bool failed;
};

/// An XML comment leaves its line ends, so that the lines keep their numbers.
static void push_script(duk_context *js, const xmlNode *script)
{
    duk_push_string(js, "");
    for (const xmlNode *node = script->children; node; node = node->next) {
        const char *text = node->content ? (const char *)node->content : "";
        if (node->type == XML_TEXT_NODE) {
            duk_push_string(js, text);
            duk_concat(js, 2);
        }
        for (; node->type != XML_TEXT_NODE && (text = strchr(text, '\n')); text++) {
            duk_push_string(js, "\n");
            duk_concat(js, 2);
        }
    }
}

static void check_script(struct checker *checker, duk_context *js)
{
    push_script(js, checker->element);
    if (code_compile_script(js)) {
        return;
    }
    fsm_place place = content_place(checker->chart, checker->element);
    duk_get_prop_string(js, -1, "message");
    const char *message = duk_to_string(js, -1);
    const char *ending = strstr(message, " (line ");
    duk_get_prop_string(js, -2, "lineNumber");
    place.line += duk_get_uint(js, -1) ? duk_get_uint(js, -1) - 1 : 0;
    checker->failed = true;
    fsm_builder_add_fault(checker->chart->builder, place, FSM_ERROR_SOURCE,
                          "syntax error in <script>: %.*s; " CODE_EDITION,
                          ending ? (int)(ending - message) : 200, message);
}

/// The Recommendation makes a bad expression an error event, which a chart may be ready for.
static void compile_attribute(const struct checker *checker, duk_context *js, const char *name)
{
    const char *code = attribute(checker->element, name);
    enum code_use use = is_among(name, LOCATIONS) ? CODE_WRITING : CODE_READING;
    if (!code_compile_expression(js, code, use)) {
        fsm_builder_add_fault(
            checker->chart->builder, attribute_place(checker->chart, checker->element, name),
            FSM_WARNING_SOURCE, "%s, so it raises error.execution", duk_get_string(js, -1));
    }
    duk_pop(js);
}

static duk_ret_t compile_element(duk_context *js, void *user)
{
    struct checker *checker = user;
    for (const xmlAttr *given = checker->element->properties; given; given = given->next) {
        if (!given->ns && is_among((const char *)given->name, EXPRESSIONS " " LOCATIONS)) {
            compile_attribute(checker, js, (const char *)given->name);
        }
    }
    if (element_is(checker->element, "script")) {
        check_script(checker, js);
    }
    return 0;
}

bool check_syntax(const struct chart *chart)
{
    struct checker checker = {chart};
    struct heap heap = {0};
    bool has_memory = true;
    for (xmlNode *element = chart->root; element && has_memory;
         element = next_element(chart, element)) {
        if (element_has_code(element)) {
            checker.element = element;
            has_memory = heap.js || heap_open(&heap, NULL);
            // Whatever else is thrown, as at a limit of the compiler's, will be again at run time.
            has_memory = has_memory && (duk_safe_call(heap.js, compile_element, &checker, 0, 0) ==
                                            DUK_EXEC_SUCCESS ||
                                        !heap.refusals);
        }
    }
    heap_close(&heap);
    if (!has_memory) {
        CHART_FAULT(chart, chart->root, FSM_ERROR_MEMORY, "out of memory");
    }
    return has_memory && !checker.failed;
}
