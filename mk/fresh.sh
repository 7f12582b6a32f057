#!/bin/sh
# Runs commands in a clone of this repository's HEAD, each on a minimal Debian 12 of its own that
# has only git and make added. It needs root.
#
#     fresh.sh FOLDER COMMAND...
#
# FOLDER keeps the minimal system for the next time. Its packages come from $MIRROR, or else from
# where this machine gets Debian's. A copy in which a command failed is kept, to be looked into.
set -eu

suite=bookworm

die() {
    echo "fresh.sh: $*" >&2
    exit 1
}

bootstrap() {
    # shellcheck disable=SC2016 # the field is apt's
    mirror=${MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)}
    [ -n "$mirror" ] || die "apt knows no Debian mirror; run apt-get update, or set MIRROR"
    eval "$(apt-config shell apt_proxy Acquire::http::Proxy)"
    draft=$(mktemp -d "$folder/draft.XXXXXX")
    chmod 755 "$draft"
    http_proxy=${http_proxy:-${apt_proxy:-}} unshare --mount \
        debootstrap --variant=minbase --include=git,make "$suite" "$draft" "$mirror"
    rm -f "$draft"/var/cache/apt/archives/*.deb "$draft"/var/lib/apt/lists/*_*
    mv "$draft" "$folder/base"
}

# How this machine reaches the mirror.
lend_network() {
    cp -L /etc/hosts /etc/resolv.conf "$1/etc"
    apt-config dump | sed -En '/^Acquire::(https?::|Check-|Retries)/p' >"$1/etc/apt/apt.conf.d/host"
}

# Mounts and processes live in namespaces that end with the command, however it ends.
enter() {
    # shellcheck disable=SC2016 # for the inner shell
    unshare --mount --pid --fork --kill-child --mount-proc="$1/proc" sh -c '
        mount --rbind /dev "$1/dev" &&
            exec chroot "$1" env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin \
                ${http_proxy:+"http_proxy=$http_proxy"} sh -ec "$2"' sh "$1" "$2"
}

try() {
    echo "On a minimal Debian: $1"
    root=$(mktemp -d "$folder/copy.XXXXXX")
    cp -a "$folder/base/." "$root"
    lend_network "$root"
    git clone -q --bare --no-local . "$root/srv/botwright.git"
    enter "$root" "cd; git clone -q file:///srv/botwright.git; cd botwright; $1" ||
        die "\"$1\" failed; its system is kept in $root"
    rm -rf --one-file-system "$root"
}

[ "$(id -u)" = 0 ] || die "a chroot needs root"
mkdir -p "$1"
folder=$(realpath "$1")
shift
[ -d "$folder/base" ] || bootstrap
for command; do
    try "$command"
done
echo "Each succeeded alone."
