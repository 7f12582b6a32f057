#!/bin/sh
# Fails if a folder includes the private headers of one that it may not use: see
# docs/architecture.md. The compiler's search paths see to the public ones.
set -u
status=0

# FOLDERS may include only from ALLOWED, an extended regular expression. One header, which is all
# inline, is for everyone.
confine() {
    # shellcheck disable=SC2086 # one word a folder
    if grep -rnE --include='*.[ch]' '^#include "[a-z]+/' $1 |
        grep -vE "#include \"(($2)/|fsm/base/c_locale.h)"; then
        echo "Those lines point the wrong way: $1 may include only from $2." >&2
        status=1
    fi
}

confine fsm/base fsm/base
confine fsm/machine 'fsm/(base|machine)'
confine fsm/builder 'fsm/(base|machine|builder)'
confine 'fsm/exec fsm/crowd' 'fsm/(base|machine|exec|crowd)'
confine fsm/formats fsm/formats
confine arena arena
confine os os
confine bot 'bot|os|fsm/check'
confine connectors 'connectors|os|arena|bot/recording'
confine lab 'lab|os|connectors/system|fsm/formats'
confine cli 'cli|lab|os|connectors/system|fsm/formats'
confine examples nowhere
exit $status
