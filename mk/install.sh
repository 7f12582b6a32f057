#!/bin/sh
# Copies a finished build to $DESTDIR$PREFIX, or takes it away. mk/install.mk sets the variables.
#
#     install.sh install | uninstall
#
# Each file and folder that is made goes into a manifest, and `uninstall` removes just those.
set -eu
umask 022

die() {
    echo "install.sh: $*" >&2
    exit 1
}

# Not every shell expands the tilde of PREFIX=~/.local.
absolute() {
    case $1 in
    \~ | \~/*) realpath -ms -- "$HOME${1#?}" ;;
    /*) realpath -ms -- "$1" ;;
    *) realpath -ms -- "$2/$1" ;;
    esac
}

prefix=$(absolute "${PREFIX:-/}" .)
libdir=$(absolute "${LIBDIR#"$PREFIX"/}" "$prefix")
root=${DESTDIR:+$(absolute "$DESTDIR" .)}
prefix=${prefix%/}
home=$libdir/botwright
manifest=$root$home/manifest
rooms='fsm bot connectors lab' # those with public headers

note() { printf '%s\n' "$1" >>"$manifest"; }

missing_folders() {
    [ -z "$1" ] || [ -d "$root$1" ] || { missing_folders "${1%/*}" && printf '%s/\n' "$1"; }
}

make_folder() {
    made=$(missing_folders "$1")
    [ -n "$made" ] || return 0
    mkdir -p "$root$1" || die "choose another PREFIX, such as ~/.local, or use sudo"
    note "$made"
}

# copy MODE FOLDER FILE...
copy() {
    mode=$1 folder=$2
    shift 2
    make_folder "$folder"
    for file; do
        note "$folder/${file##*/}"
    done
    install -m "$mode" "$@" "$root$folder"
}

# copy_tree FROM TO
copy_tree() {
    for entry in "$1"/*; do
        if [ -d "$entry" ]; then
            copy_tree "$entry" "$2/${entry##*/}"
        else
            copy 644 "$2" "$entry"
        fi
    done
}

# put PATH COMMAND... makes a file of the command's output.
put() {
    make_folder "${1%/*}"
    note "$1"
    path=$root$1
    shift
    "$@" >"$path"
}

# link PATH TARGET
link() {
    make_folder "${1%/*}"
    note "$1"
    ln -sfrT "$root$2" "$root$1"
}

# shellcheck disable=SC2086 # make's lists are words
install_command() {
    # The command finds all else beside its real self, as it does in the build folder.
    copy 755 "$home" "$BUILD/botwright" "$BUILD/libbotwright-lab.so"
    copy 644 "$home/bots" $BOTS $BOT_FILES
    link "$home/include/botwright" "$prefix/include/botwright"
    link "$home/pkgconfig" "$libdir/pkgconfig"
    link "$prefix/bin/botwright" "$home/botwright"
    copy 644 "$prefix/share/botwright/maps" arena/maps/*.map
    put "$prefix/share/bash-completion/completions/botwright" cat cli/completion.bash
}

install_libraries() {
    for room in $rooms; do
        copy_tree "$room/include" "$prefix/include"
    done
    for name in $LIBRARY_NAMES; do
        copy 644 "$libdir" "$BUILD/lib$name.a"
        libs=$(printenv "LIBS_$(echo "$name" | tr - _)")
        put "$libdir/pkgconfig/$name.pc" sh mk/pkgconfig.sh "$name" "$VERSION" "$libs" "$prefix" "$libdir"
    done
    package=$libdir/cmake/Botwright
    put "$package/BotwrightConfig.cmake" \
        sh mk/cmake_package.sh config "$(realpath -m --relative-to="$root$libdir" "$root$prefix/include")"
    put "$package/BotwrightConfigVersion.cmake" sh mk/cmake_package.sh version "$VERSION"
    for library in "$BUILD"/shared/*.so."$SOVERSION"; do
        copy 644 "$libdir" "$library"
        link "$libdir/$(basename "$library" ".$SOVERSION")" "$libdir/${library##*/}"
    done
}

# Laid out as in the repository, so that its links hold.
install_manual() {
    manual=$prefix/share/doc/botwright
    copy 644 "$manual" README.md
    copy_tree docs "$manual/docs"
    copy_tree examples "$manual/examples"
    for room in $rooms; do
        link "$manual/$room/include/botwright" "$prefix/include/botwright"
    done
    copy 644 "$prefix/share/man/man1" "$BUILD/botwright.1"
}

refresh_linker_cache() {
    if [ -z "$root" ] && [ "$(id -u)" = 0 ]; then
        PATH=$PATH:/usr/sbin:/sbin ${LDCONFIG:-ldconfig}
    fi
}

install_all() {
    case $prefix$libdir in
    *[,:\$\(\)]* | *'
'*) die "a run path or pkg-config cannot carry , : \$ ( ) or a line break; choose another PREFIX" ;;
    esac
    make_folder "$home"
    [ -w "$root$home" ] || die "cannot write to $root$home; choose another PREFIX, or use sudo"
    install_libraries
    install_command
    install_manual
    LC_ALL=C sort -ru -o "$manifest" "$manifest"
    echo "Installed Botwright $VERSION in $root$prefix."
    if [ -z "$root" ] && [ "$(realpath -q "$(command -v botwright)")" != "$(realpath "$home/botwright")" ]; then
        echo "To call it by its name: export PATH=\"$prefix/bin:\$PATH\""
    fi
}

uninstall_all() {
    [ -f "$manifest" ] ||
        die "nothing is installed in $root$home; give the PREFIX, LIBDIR and DESTDIR that make install had"
    # In this order a folder comes after all that it holds.
    entries=$(LC_ALL=C sort -ru "$manifest")
    rm -f "$manifest"
    printf '%s\n' "$entries" | while IFS= read -r entry; do
        case $entry in
        */) [ ! -d "$root$entry" ] || rmdir --ignore-fail-on-non-empty "$root$entry" ;;
        *) rm -f "$root$entry" ;;
        esac
    done
    echo "Removed Botwright from $root$prefix."
}

"$1_all"
refresh_linker_cache
