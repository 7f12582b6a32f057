// A file's parameters and constants. The files of one machine share them by name.
#include "fsm/formats/lua/declarations.h"

#include <string.h>

enum {
    PARAM_NAME,
    PARAM_TYPE,
    PARAM_DEFAULT
};
static const struct shape param_shape = {
    .noun = "a parameter",
    .example = "{ name = \"health\", type = \"float\" }",
    .keys = {"name", "type", "default"},
    .is_named = true,
};

enum {
    CONSTANT_NAME,
    CONSTANT_DEFAULT,
    CONSTANT_MIN,
    CONSTANT_MAX,
    CONSTANT_HELP,
    CONSTANT_OF,
    CONSTANT_TIMES,
    CONSTANT_PLUS
};
static const struct shape constant_shape = {
    .noun = "a constant",
    .example = "{ name = \"badlyHurt\", default = 40, min = 0, max = 100 }",
    .keys = {"name", "default", "min", "max", "help", "of", "times", "plus"},
    .is_named = true,
};

// The type of a declaration is an fsm_param_type, or one of these.
enum {
    UNKNOWN_TYPE = -1,
    CONSTANT = FSM_PARAM_TRIGGER + 1
};

static const char *const param_types[] = {"float", "bool", "trigger", NULL};

struct declaration {
    int type;
    uint32_t line;
    fsm_constant_def def; ///< A parameter has only the name and the value.
};

/// The type with which a file, or else the nearest that uses it, declares a name.
static int type_in_reach(const struct reader *reader, const struct source *source, const char *name)
{
    int type = UNKNOWN_TYPE;
    for (; source && type == UNKNOWN_TYPE; source = source->user) {
        if (lua_getfield(reader->lua, source->declared, name) != LUA_TNIL) {
            type = (int)lua_tointeger(reader->lua, -1);
        }
        lua_pop(reader->lua, 1);
    }
    return type;
}

bool is_constant_in_reach(const struct reader *reader, const char *name)
{
    return type_in_reach(reader, reader->source, name) == CONSTANT;
}

static bool are_alike(const fsm_constant_def *a, const fsm_constant_def *b)
{
    return a->value == b->value && a->min == b->min && a->max == b->max && a->times == b->times &&
           a->plus == b->plus && strcmp(a->of ? a->of : "", b->of ? b->of : "") == 0;
}

static const char *type_name(int type)
{
    return type == CONSTANT ? "constant" : param_types[type];
}

static void check_agreement(const struct reader *reader, const struct declaration *first,
                            const struct declaration *own)
{
    const char *name = own->def.name;
    fsm_place other = reader_place(reader, first->line);
    const char *file = other.file ? other.file : "";
    if (first->type != own->type) {
        sandbox_fault(reader->lua, own->line, FSM_ERROR_TYPE,
                      "\"%s\" is a %s here, but a %s at %s:%u", name, type_name(own->type),
                      type_name(first->type), file, other.line);
    } else if (!are_alike(&first->def, &own->def) &&
               type_in_reach(reader, reader->source->user, name) == UNKNOWN_TYPE) {
        sandbox_fault(reader->lua, own->line, FSM_ERROR_DUPLICATE,
                      "\"%s\" has another default or range at %s:%u; rename one, or declare it in "
                      "the file that uses both",
                      name, file, other.line);
    }
}

/// False if another file has declared the name already. Twice in one is for the builder to report.
static bool is_for_builder(const struct reader *reader, struct declaration own)
{
    lua_State *lua = reader->lua;
    const char *name = own.def.name;
    if (lua_getfield(lua, reader->source->declared, name) != LUA_TNIL) {
        return true;
    }
    lua_pushinteger(lua, own.type);
    lua_setfield(lua, reader->source->declared, name);
    if (lua_getfield(lua, reader->declarations, name) != LUA_TNIL) {
        const struct declaration *first = lua_touserdata(lua, -1);
        if (first->type != UNKNOWN_TYPE && own.type != UNKNOWN_TYPE) {
            check_agreement(reader, first, &own);
        }
        return false;
    }
    struct declaration *kept = lua_newuserdatauv(lua, sizeof *kept, 1);
    *kept = own;
    kept->def.name = kept->def.help = NULL;
    kept->def.of = lua_pushstring(lua, own.def.of);
    lua_setiuservalue(lua, -2, 1);
    lua_setfield(lua, reader->declarations, name);
    return true;
}

/// Reports a comparison, from before the parameter was declared, with a value of the other type.
static void check_presumption(const struct reader *reader, const char *name, int type)
{
    bool is_bool = type == FSM_PARAM_BOOL;
    int other = is_bool ? FSM_PARAM_FLOAT : FSM_PARAM_BOOL;
    if ((is_bool || type == FSM_PARAM_FLOAT) &&
        lua_getfield(reader->lua, reader->presumed[other], name) != LUA_TNIL) {
        sandbox_fault(reader->lua, (uint32_t)lua_tointeger(reader->lua, -1), FSM_ERROR_TYPE,
                      "the value for the %s \"%s\" must be %s", param_types[type], name,
                      is_bool ? "true or false" : "a number");
    }
}

static float read_default(const struct reader *reader, struct value value, int type,
                          const char *name)
{
    float initial = 0;
    if (type == FSM_PARAM_FLOAT) {
        value_float(reader, value, &initial);
    } else if (type == FSM_PARAM_BOOL) {
        initial = value_flag(reader, value) ? 1 : 0;
    } else if (type == FSM_PARAM_TRIGGER && value_is_given(value)) {
        sandbox_fault(reader->lua, value.line, FSM_ERROR_TYPE,
                      "parameter \"%s\" is a trigger, which can have no default", name ? name : "");
    }
    return initial;
}

static void read_param(struct reader *reader, struct value value)
{
    lua_State *lua = reader->lua;
    struct record record;
    if (!value_record(reader, value, &param_shape, &record)) {
        reader->lost_params = true;
        return;
    }
    const char *name = record_name(reader, &record, &param_shape);
    record_require(reader, &record, &param_shape, PARAM_TYPE);
    int type = value_choice(reader, record.fields[PARAM_TYPE], param_types);
    fsm_param_def param = {
        .name = name,
        .type = type < 0 ? FSM_PARAM_FLOAT : (fsm_param_type)type,
        .initial = read_default(reader, record.fields[PARAM_DEFAULT], type, name),
        .place = reader_place(reader, record.fields[PARAM_NAME].line),
    };
    if (!name) {
        reader->lost_params = true;
        return;
    }
    uint32_t line = record.fields[PARAM_NAME].line;
    if (!is_for_builder(reader, (struct declaration){type, line, {name, param.initial}})) {
        // After a clash, this file's uses of it would only draw echoes.
        if (lua_getfield(lua, reader->params, name) != LUA_TNUMBER ||
            lua_tointeger(lua, -1) != type) {
            lua_pushboolean(lua, false);
            lua_setfield(lua, reader->params, name);
        }
        return;
    }
    fsm_builder_add_param(reader->builder, &param);
    check_presumption(reader, name, type);
    if (lua_getfield(lua, reader->params, name) == LUA_TNIL && type >= 0) {
        lua_pushinteger(lua, type);
    } else {
        lua_pushboolean(lua, false);
    }
    lua_setfield(lua, reader->params, name);
}

/// Either a default, perhaps with both ends of a range, or what makes it follow another.
static bool check_constant_form(const struct reader *reader, const struct record *record)
{
    const struct value *fields = record->fields;
    if (value_is_given(fields[CONSTANT_OF])) {
        return true;
    }
    bool has_range = value_is_given(fields[CONSTANT_MIN]) || value_is_given(fields[CONSTANT_MAX]);
    return record_require(reader, record, &constant_shape, CONSTANT_DEFAULT) &&
           (!has_range || (record_require(reader, record, &constant_shape, CONSTANT_MIN) &&
                           record_require(reader, record, &constant_shape, CONSTANT_MAX)));
}

static void read_constant(struct reader *reader, struct value value)
{
    struct record record;
    if (!value_record(reader, value, &constant_shape, &record)) {
        reader->lost_constants = true;
        return;
    }
    const struct value *fields = record.fields;
    fsm_constant_def constant = {.name = record_name(reader, &record, &constant_shape)};
    constant.help = value_name(reader, fields[CONSTANT_HELP]);
    constant.of = value_name(reader, fields[CONSTANT_OF]);
    constant.place = reader_place(reader, fields[CONSTANT_NAME].line);
    bool is_sound = check_constant_form(reader, &record) && constant.name;
    float *const numbers[MAX_KEYS] = {
        [CONSTANT_DEFAULT] = &constant.value, [CONSTANT_MIN] = &constant.min,
        [CONSTANT_MAX] = &constant.max,       [CONSTANT_TIMES] = &constant.times,
        [CONSTANT_PLUS] = &constant.plus,
    };
    for (int i = 0; i < MAX_KEYS; i++) {
        is_sound &=
            !numbers[i] || !value_is_given(fields[i]) || value_float(reader, fields[i], numbers[i]);
    }
    if (is_sound && value_is_given(fields[CONSTANT_TIMES]) && constant.times == 0) {
        value_refuse(reader, fields[CONSTANT_TIMES], "a number other than 0");
    }
    if (!is_sound || (constant.of && reader->lost_constants)) {
        reader->lost_constants = true;
    } else if (is_for_builder(
                   reader, (struct declaration){CONSTANT, fields[CONSTANT_NAME].line, constant})) {
        fsm_builder_add_constant(reader->builder, &constant);
    }
}

void read_declarations(struct reader *reader, struct value params, struct value constants,
                       bool has_strays)
{
    struct list list = value_list(reader, params, &param_shape);
    for (struct value item; list_next(reader, &list, &item);) {
        read_param(reader, item);
    }
    reader->lost_params |= list.is_partial || (has_strays && !value_is_given(params));
    list = value_list(reader, constants, &constant_shape);
    for (struct value item; list_next(reader, &list, &item);) {
        read_constant(reader, item);
    }
    reader->lost_constants |= list.is_partial || (has_strays && !value_is_given(constants));
}
