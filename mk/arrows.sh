#!/bin/sh
# Fails if a folder includes the private headers of one that it may not use: see
# docs/architecture.md. The compiler's search paths see to the public ones.
set -u
status=0

# FOLDERS may include only from ALLOWED, an extended regular expression.
confine() {
    # shellcheck disable=SC2086 # one word a folder
    if grep -rnE --include='*.[ch]' '^#include "[a-z]+/' $1 | grep -vE "#include \"($2)/"; then
        echo "Those lines point the wrong way: $1 may include only from $2." >&2
        status=1
    fi
}

# FOLDERS may include nothing from the folder FORBIDDEN.
forbid() {
    # shellcheck disable=SC2086 # one word a folder
    if grep -rn --include='*.[ch]' "^#include \"$2/" $1; then
        echo "Those lines point the wrong way: $1 may include nothing from $2." >&2
        status=1
    fi
}

confine base base
confine os 'base|os'
confine arena 'base|arena'
confine fsm/base 'base|fsm/base'
confine fsm/machine 'base|fsm/(base|machine)'
confine fsm/builder 'base|fsm/(base|machine|builder)'
confine 'fsm/exec fsm/crowd' 'base|fsm/(base|machine|exec|crowd)'
confine fsm/formats 'base|fsm/formats'
confine fsm 'base|fsm'
confine bot 'base|os|fsm|bot'
confine connectors 'base|os|arena|bot|connectors'
confine connectors/openarena/common 'base|connectors/openarena/common'
confine connectors/openarena/map 'base|bot|connectors/openarena/(common|map)'
forbid connectors/openarena/protocol connectors/openarena/map
confine lab 'base|os|fsm|bot|connectors|lab'
confine cli 'base|os|fsm|bot|connectors|lab|cli'
confine 'examples python' nowhere
exit $status
