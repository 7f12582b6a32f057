#!/bin/bash
# Builds the engine with CMake for Linux and for other platforms, links the probe to it as a game
# would, and requires the same image, trace and snapshots of all.
#
#     run.sh FOLDER [PLATFORM...]        BUILD_TYPE is CMake's; by default Release
set -eEuo pipefail
shopt -s inherit_errexit
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed for ${platform-}: $BASH_COMMAND" >&2' ERR

checkout=$(realpath "$(dirname "$0")/../..")
mkdir -p "$1"
cd "$1"
shift
[ $# != 0 ] || set -- plain plain-clang windows windows-dll wasm arm64
platforms=(linux "$@")

unset MAKEFLAGS MAKELEVEL
export WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
export NODE_PATH=/usr/share/nodejs # Emscripten's modules, where only Debian's own Node looks.
echo '{"type": "commonjs"}' >package.json # Or the checkout's would count.

# Sets how a platform is built and run. `way` is how the probe takes the engine in, `library` is
# the file that this makes, and `threads` is whether it should start any.
describe() {
    platform=$1
    way=package library=libbotwright-fsm.a threads=yes
    cmake=(cmake) options=() runner=() probe=probe nm=llvm-nm
    flags='-Wall -Wextra -Wno-missing-field-initializers -Wpedantic -Wvla -Werror' link_flags=''
    local plain=(-DBOTWRIGHT_THREADS=OFF -DBOTWRIGHT_VECTORS=OFF)
    case $platform in
    linux) nm='nm' ;;
    plain)
        way=subdirectory library=libbotwright-fsm.so threads=no nm=nm
        options=("${plain[@]}" -DBUILD_SHARED_LIBS=ON)
        ;;
    plain-clang)
        way=subdirectory threads=no
        options=("${plain[@]}" -DCMAKE_C_COMPILER=clang)
        ;;
    windows | windows-dll)
        options=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix)
        runner=(env "WINEPATH=$PWD/$platform/prefix/bin;/usr/x86_64-w64-mingw32/lib" wine)
        probe=probe.exe
        [ "$platform" = windows ] || library=libbotwright-fsm.dll options+=(-DBUILD_SHARED_LIBS=ON)
        ;;
    wasm)
        way=subdirectory threads=no cmake=(emcmake cmake) probe=probe.js
        flags+=' -fsanitize=alignment -fsanitize-trap=alignment'
        link_flags='-sNODERAWFS -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sWASM_ASYNC_COMPILATION=0'
        runner=(node)
        ;;
    arm64)
        options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
            -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc)
        flags+=' -ffp-contract=fast' # The engine's own flag must win.
        runner=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
        ;;
    *) echo "There is no platform $platform." >&2 && exit 2 ;;
    esac
}

# compile SOURCE FOLDER OPTION...
compile() {
    "${cmake[@]}" -S "$checkout/$1" -B "$platform/$2" --no-warn-unused-cli "${options[@]}" "${@:3}" \
        -DCMAKE_BUILD_TYPE="${BUILD_TYPE:-Release}" -DCMAKE_C_FLAGS="$flags" \
        -DCMAKE_EXE_LINKER_FLAGS="$link_flags"
    cmake --build "$platform/$2"
}

build() {
    if [ "$way" = package ]; then
        compile fsm engine -DCMAKE_INSTALL_PREFIX="$PWD/$platform/prefix"
        cmake --install "$platform/engine"
        compile tests/platforms game -DCMAKE_PREFIX_PATH="$PWD/$platform/prefix"
    else
        compile tests/platforms game -DENGINE_FOLDER="$checkout/fsm"
        cmake --install "$platform/game" --prefix "$platform/prefix"
        [ ! -e "$platform/prefix" ] # The game did not ask to install the engine.
    fi
}

names() { "$nm" --extern-only --format=just-symbols "$@" | sed '/:$/d; /^$/d' | sort -u; }

# A shared library exports the public functions alone, and a static one adds only prefixed names.
check_symbols() {
    local file=$platform/game/botwright/$library
    [ "$way" = subdirectory ] || file=$platform/engine/$library
    case $library in
    *.a) names --defined-only "$file" | grep -Ev '^(fsm_private_|\.refptr\.)' ;;
    *.so) names --defined-only --dynamic "$file" ;;
    *.dll) x86_64-w64-mingw32-objdump -p "$file" | sed -En 's/^\t\[ *[0-9]+\] (\w+)$/\1/p' | sort ;;
    esac | diff public -
    [ "$threads" = "$(grep -q pthread_create "$file" && echo yes || echo no)" ]
}

run() { timeout 600 "${runner[@]}" "$platform/game/$probe" "$@"; }

same() { cmp "$1" "$2" || { diff -a "$1" "$2" | head -n 10 && false; }; }

echo '#include <botwright/fsm.h>' | cc -E -P -I"$checkout/fsm/include" - | tr '\n;' ' \n' |
    sed -En 's/.*"default"\)\)\)[^(]*\b(fsm_\w+)\(.*/\1/p' | sort >public
grep -qx fsm_exec_step public

for platform in "${platforms[@]}"; do
    describe "$platform"
    rm -rf "$platform/out" "$platform/prefix"
    mkdir -p "$platform/out"
    build >"$platform/build.log"
    check_symbols
    run build "$platform/out/image"
    run play linux/out/image 1 "$platform"/out/{snapshots,trace}
    run check "$platform/out/crowds"
    for file in image trace snapshots crowds; do
        same {linux,"$platform"}/out/$file
    done
    echo "$platform: the same image, trace of $(wc -l <"$platform/out/trace") lines, snapshots and crowds"
done

# Another seed's snapshots show that the comparison can fail, and that resuming depends on them.
describe linux
run play linux/out/image 2 linux/out/other-{snapshots,trace}

for platform in "${platforms[@]}"; do
    describe "$platform"
    for saver in "${platforms[@]}"; do
        run resume linux/out/image 1 "$saver/out/snapshots" "$platform/out/resumed"
        same linux/out/trace "$platform/out/resumed"
    done
    run resume linux/out/image 1 linux/out/other-snapshots "$platform/out/resumed"
    if same linux/out/trace "$platform/out/resumed" >/dev/null; then false; fi
    echo "$platform: resumes from the snapshots of ${platforms[*]}"
done
