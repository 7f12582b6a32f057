# shellcheck shell=bash disable=SC2154 # run.sh sets the variables
# The installed command, its man page and its completion.

test_a_project_finds_the_installation_by_the_command_alone() {
    unset PKG_CONFIG_PATH
    plays_and_starts_a_project
    prints "libbotwright-fsm.so.* => $prefix" ldd 'my bot/build/tests'
    diff /dev/null <(grep -rlF -e "$checkout" -e "$scratch" 'my bot' --exclude-dir=build)
}

test_a_command_off_the_path_makes_a_project_that_clang_builds() {
    unset PKG_CONFIG_PATH
    PATH=${PATH#*:}
    "$prefix/bin/botwright" new sentry
    prints 'sentry played' make -C sentry test run CC=clang CFLAGS='-Wall -Wextra -Wno-missing-field-initializers -Werror'
}

test_an_extracted_test_builds_by_its_own_recipe_and_in_its_project() {
    botwright new .
    make run ARGS='--record game.rec'
    botwright extract game.rec --at 10 -o moment_test.c
    prints '100%: Checks: 1' sh -c "$(sed -n 's|^//     ||p' moment_test.c)"
    prints '100%: Checks: 4' make test
}

test_a_confined_compiler_finds_the_installed_headers() {
    botwright new entry
    prints '2 of 2 games' botwright match entry guard --confine --games 2 --seconds 1 --db a.db
}

test_the_man_page_has_every_command_and_option() {
    groff -man -Tascii -P-cbou -rLL=300n -ww "$prefix/share/man/man1/botwright.1" >page 2>warnings
    diff /dev/null warnings
    local command option
    prints '^ +--version' cat page
    for command in $(subcommands); do
        sed -En "/^   $command /,/^ +botwright $command /p" page >section
        grep -F -- "$(botwright "$command" --help | sed -n 's/^Example: //p')" section
        for option in $(options_of "$command"); do
            [ "$option" = --help ] || prints "^ +(-., )?$option( |$)" cat section
        done
    done
}

# What Tab offers for the last of these words.
# shellcheck disable=SC2034 # for the completion
offers() {
    local COMP_WORDS=(botwright "$@") COMP_CWORD=$# COMPREPLY
    _botwright botwright "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

test_completion_offers_commands_options_and_values() {
    # shellcheck source=/dev/null
    . "$prefix/share/bash-completion/completions/botwright"
    touch 'fox trot.c'
    prints '^report rematch$' offers re
    prints '^--version$' offers --v
    prints '^--seconds$' offers run --sec
    prints '^red blue$' offers run --team ''
    prints '^tdm$' offers run --mode = t
    prints '^follower fox trot.c$' offers run --watch fo
    prints '^fox trot.c$' offers build -o fo
    prints '^$' offers run --seconds fo
    local command
    for command in $(subcommands); do
        prints "^$(options_of "$command" | paste -sd " ")$" offers "$command" --
    done
}
