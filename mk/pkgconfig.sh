#!/bin/sh
# Prints the pkg-config file of one library.
#
#     pkgconfig.sh NAME VERSION LIBS                     for the build folder
#     pkgconfig.sh NAME VERSION LIBS PREFIX LIBDIR       for an installation
#
# LIBS are the flags for what the library itself links. They are not given as Requires.private,
# which would make each user install the headers of those libraries, and of theirs.
set -eu

name=$1 version=$2 libs=$3

case $name in
botwright-fsm) requires='' description='State machines for games' ;;
botwright-formats) requires=botwright-fsm description='Readers of .fsm, SCXML and Gem files' ;;
botwright) requires=botwright-fsm description='Game bots built from state machines' ;;
botwright-check) requires='botwright check' description='Test kits for machines and bots' ;;
esac

escaped() { printf '%s\n' "$1" | sed 's/[ "#'\''\\]/\\&/g'; }

# The bots' headers have inline geometry.
public="-l$name"
[ "$name" != botwright ] || public="$public -lm"

# shellcheck disable=SC2016 # the variables are pkg-config's
if [ $# = 3 ]; then
    # Here are only static libraries, so nothing that they link is private.
    # The folder is not called `prefix`, which conda's pkg-config would replace with a wrong guess.
    top='build=${pcfiledir}/..' libdir='${build}' includedir='${build}/include'
    public="$public $libs" libs=''
else
    top=prefix=$(escaped "$4") includedir='${prefix}/include'
    case $5 in
    "$4"/*) libdir='${prefix}'$(escaped "${5#"$4"}") ;;
    *) libdir=$(escaped "$5") ;;
    esac
    # Outside the system's own folders, a program has to remember where the libraries are.
    case $5 in
    /lib | /lib64 | /usr/lib | /usr/lib64 | /usr/lib/*-linux-*) ;;
    *) public='-Wl,-rpath,${libdir} '$public ;;
    esac
fi

cat <<FILE
$top
libdir=$libdir
includedir=$includedir

Name: $name
Description: $description
Version: $version
Requires: $requires
Cflags: -I\${includedir}
Libs: -L\${libdir} $public
Libs.private: $libs
FILE
