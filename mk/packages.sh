#!/bin/sh
# Finds out which packages are missing, by looking for what they provide.
#
#     packages.sh check GROUP...      names them and fails
#     packages.sh install GROUP...    installs them, where apt is and INSTALL_PACKAGES is not "no"
set -eu

# GROUP, Debian package, and what shows that it is there.
needs() {
    cat <<'LIST'
build gcc                   compiler
build libc6-dev             header stdio.h
build pkg-config            program pkg-config
build libcurl4-openssl-dev  library libcurl
build libjansson-dev        library jansson
build libmicrohttpd-dev     library libmicrohttpd
build libzip-dev            library libzip
build nettle-dev            library nettle
build zlib1g-dev            library zlib
build libisal-dev           library libisal
build liblua5.4-dev         library lua5.4
build libxml2-dev           library libxml-2.0
build duktape-dev           library duktape
build libsqlite3-dev        library sqlite3
build libseccomp-dev        library libseccomp
run   graphviz              program dot
run   check                 library check
test  graphviz              program dot
test  check                 library check
test  curl                  program curl
test  jq                    program jq
test  locales               file    /usr/share/i18n/locales/de_DE
test  sqlite3               program sqlite3
deb   check                 library check
deb   dpkg-dev              program dpkg-shlibdeps
install g++                 program g++
install clang               program clang
install cmake               program cmake
install groff-base          program groff
platforms cmake             program cmake
platforms g++               program g++
platforms clang             program clang
platforms llvm              program llvm-nm
platforms gcc-mingw-w64-x86-64-posix program x86_64-w64-mingw32-gcc-posix
platforms wine              program wine
platforms wine64            file    /usr/lib/wine/wine64
platforms emscripten        program emcmake
platforms nodejs            program node
platforms gcc-aarch64-linux-gnu program aarch64-linux-gnu-gcc
platforms libc6-dev-arm64-cross file /usr/aarch64-linux-gnu/include/stdio.h
platforms qemu-user         program qemu-aarch64
fresh debootstrap           program debootstrap
fresh git                   program git
games openarena-server      program openarena-server
client openarena            program openarena
client xvfb                 program Xvfb
client libgl1-mesa-dri      file    /usr/share/drirc.d/00-mesa-defaults.conf
zeroad 0ad                  program pyrogenesis
slurm munge                 program munged
slurm slurmctld             program slurmctld
slurm slurmd                program slurmd
slurm slurm-client          program sbatch
slurm iproute2              program ss
browser chromium            program chromium
browser firefox-esr         program firefox-esr
fuzz  clang                 program clang
fuzz  libclang-rt-dev       runtime libclang_rt.fuzzer
fuzz  llvm                  program llvm-symbolizer
coverage gcovr              program gcovr
lint  clang-format          program clang-format
lint  clang-tidy            program clang-tidy
lint  g++                   program g++
reference doxygen           program doxygen
node  nodejs                program node
node  npm                   program npm
release git                 program git
bench g++                   program g++
bench libboost-dev          file    /usr/include/boost/msm/back/state_machine.hpp
bench qt6-base-dev          library Qt6Core
bench qt6-base-dev-tools    file    /usr/lib/qt6/libexec/moc
bench qt6-scxml-dev         library Qt6Scxml
bench libqt6scxml6-bin      file    /usr/lib/qt6/libexec/qscxmlc
LIST
}

program() { PATH=$PATH:/usr/games:/usr/sbin command -v "$1"; }
compiler() { ${CC:-cc} --version; }
header() { echo "#include <$1>" | ${CC:-cc} -E -; }
library() { pkg-config --exists "$1"; }
runtime() { ls "$(clang -print-resource-dir)"/lib/*/"$1"*; }
file() { [ -e "$1" ]; }

missing_from() {
    needs | while read -r group package probe subject; do
        case " $* " in
        *" $group "*) "$probe" "$subject" >/dev/null 2>&1 || printf ' %s' "$package" ;;
        esac
    done
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Debian starts a server along with each of these packages, which nobody here asked for. Masking
# its service first keeps it from ever listening.
keep_servers_off() {
    [ -d /run/systemd/system ] || return 0
    for package in $1; do
        case $package in openarena-server | munge | slurmctld | slurmd)
            echo "Masking $package.service, a server that Debian would start." >&2
            as_root systemctl mask "$package.service"
            ;;
        esac
    done
}

action=$1
shift
missing=$(missing_from "$@")
[ -n "$missing" ] || exit 0

if [ "$action" = install ] && [ "${INSTALL_PACKAGES:-yes}" != no ] && program apt-get >/dev/null &&
    { [ "$(id -u)" = 0 ] || program sudo >/dev/null; }; then
    echo "Installing missing packages:$missing (INSTALL_PACKAGES=no turns this off)" >&2
    keep_servers_off "$missing"
    as_root apt-get update -qq || echo "Going on with the package lists as they are." >&2
    # shellcheck disable=SC2086 # one word a package
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
    missing=$(missing_from "$@")
    [ -n "$missing" ] || exit 0
fi

echo "Missing packages, by their Debian names:$missing" >&2
echo "On Debian or Ubuntu: sudo apt-get install$missing" >&2
exit 1
