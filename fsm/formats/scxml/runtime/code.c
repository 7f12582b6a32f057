#include "fsm/formats/scxml/runtime/code.h"

#include "fsm/formats/scxml/runtime/meter.h"
#include "fsm/formats/scxml/tree.h"

#include <string.h>

static bool compile(duk_context *js, const char *name, duk_uint_t flags)
{
    duk_push_string(js, name);
    bool is_compiled = duk_pcompile(js, flags) == DUK_EXEC_SUCCESS;
    if (!is_compiled && !duk_is_syntax_error(js, -1)) {
        duk_throw_raw(js);
    }
    return is_compiled;
}

static void push_trimmed(duk_context *js, const char *code)
{
    code += strspn(code, XML_SPACE);
    size_t length = strlen(code);
    while (length > 0 && strchr(XML_SPACE ";", code[length - 1])) {
        length--;
    }
    duk_push_lstring(js, code, length);
}

bool code_compile_expression(duk_context *js, const char *code, enum code_use use)
{
    bool is_read = use == CODE_READING;
    // The line break ends a trailing comment. Strict code does not let a write fail silently.
    duk_push_string(js, is_read ? "function(){with(this)return("
                                : "function(_$){with(this)(function(){'use strict';(");
    push_trimmed(js, is_read && is_blank(code) ? "undefined" : code);
    meter_source(js);
    duk_push_string(js, is_read ? "\n)}" : "\n)=_$}).call(this)}");
    duk_concat(js, 3);
    if (compile(js, "expression", DUK_COMPILE_FUNCTION)) {
        return true;
    }
    duk_pop(js);
    duk_push_sprintf(js, "\"%.200s\" is not %s in ECMAScript 5", code,
                     is_read ? "an expression" : "a location");
    return false;
}

bool code_compile_script(duk_context *js)
{
    return compile(js, "script", 0);
}
