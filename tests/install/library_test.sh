# shellcheck shell=bash disable=SC2154 # run.sh sets the variables
# The installed libraries, their headers and their pkg-config files.

defined_in() { nm --defined-only --extern-only --format=just-symbols "$@" | sort -u; }

test_the_libraries_export_just_what_the_headers_declare() {
    headers | sed 's/.*/#include <&>/' | clang -I"$prefix/include" -fsyntax-only -Xclang -ast-dump -x c - |
        sed -En "/' static/d; s/^.-(Function|Var)Decl .* ((fsm|bot)_\w+) '.*/\2/p" | sort -u >declared
    grep -x fsm_exec_step declared
    diff <(grep -Ev '^bot_(package|instance)_' declared) <(defined_in "$prefix"/lib/*.a | grep -vx main)
    diff <(grep -E '^bot_(package|instance)_' declared) \
        <(defined_in --dynamic "$prefix/lib/botwright/libbotwright-lab.so" | grep -E '^bot_(package|instance)_')

    local library
    for library in "$prefix"/lib/libbotwright{,-fsm,-formats}; do
        diff <(defined_in "$library.a") <(defined_in --dynamic "$library.so")
        prints "soname: \[$(readlink "$library.so")\]" readelf --dynamic "$library.so"
    done
}

test_each_header_compiles_alone_as_c_and_as_cpp() {
    local header
    for header in $(headers); do
        echo "#include <$header>" >"${header//\//_}.c"
    done
    ask_pkg_config --cflags botwright-check
    flags+=(-fsyntax-only -Wall -Wextra -Wpedantic -Werror)
    cc -std=c11 "${flags[@]}" ./*.c
    c++ -std=c++11 "${flags[@]}" -x c++ ./*.c
}

# A program that needs every symbol of one library.
write_user_of() {
    defined_in "$prefix/lib/lib$1.a" >symbols
    {
        sed 's/.*/extern char &;/' symbols
        echo 'char *volatile all[] = {'
        sed 's/.*/\&&,/' symbols
        echo '}; int main(void) { return !all[0]; }'
    } >user.c
}

test_each_library_links_shared_and_static() {
    local name
    for name in botwright-fsm botwright-formats botwright; do
        write_user_of "$name"
        ask_pkg_config --libs "$name"
        cc user.c "${flags[@]}" -o shared
        ./shared
        prints "lib$name.so.* => $prefix" ldd shared

        ask_pkg_config --static --libs "$name"
        mapfile -t flags < <(printf '%s\n' "${flags[@]}" | sed -E 's/^-l(botwright.*)/-l:lib\1.a/')
        cc user.c "${flags[@]}" -o static
        ./static
        diff /dev/null <(ldd static | grep libbotwright)
    done
}

test_the_engine_needs_only_the_c_library() {
    diff <(echo libc.so.6) <(objdump -p "$prefix/lib/libbotwright-fsm.so" | awk '$1 == "NEEDED" { print $2 }')
    write_user_of botwright-fsm
    PKG_CONFIG_LIBDIR=$PKG_CONFIG_PATH ask_pkg_config --static --libs botwright-fsm
    cc -static user.c "${flags[@]}" -o alone
    ./alone
}

# `make lint` has clang's warnings for the rest.
test_clang_builds_the_engine_without_a_warning() {
    make -s -C "$checkout" BUILD="$PWD" CC=clang CFLAGS=-Werror "$PWD/libbotwright-fsm.a"
}

# As in tests/docs: a block that names a file is saved, and an `sh` block prints the `output` after it.
test_the_embedded_engine_runs_as_shown() {
    awk '/^```/ {
            count += $1 == "```sh"
            file = $2 ? $2 : $1 == "```sh" ? count ".sh" : $1 == "```output" ? count ".output" : ""
            next
        }
        file { print >file }' "$checkout/docs/embedding.md"
    local block
    for block in *.sh; do
        sh -e "$block" >printed
        diff "${block%.sh}.output" printed
    done
}
