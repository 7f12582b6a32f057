#!/bin/sh
# Makes a Debian package of a finished build, in $PACKAGE_FOLDER or else the build's folder.
# mk/install.mk sets the variables.
set -eu
umask 022

architecture=$(dpkg-architecture -qDEB_HOST_ARCH)
libdir=usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
package=$(realpath "${PACKAGE_FOLDER:-$BUILD}")/botwright_${VERSION}_$architecture.deb

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# dpkg-shlibdeps wants to stand in a source package.
DESTDIR=$work/debian/botwright PREFIX=/usr LIBDIR=/$libdir sh mk/install.sh install >/dev/null
cd "$work/debian/botwright"
echo 'Source: botwright' >../control
mkdir DEBIAN

rm "$libdir/botwright/manifest" # dpkg keeps its own
gzip -9n usr/share/man/man1/botwright.1
set -- "$PWD/$libdir"/*.so.* "$PWD/$libdir/botwright/botwright" "$PWD/$libdir"/botwright/bots/*.so
strip --strip-unneeded "$@"
strip --strip-debug "$libdir"/*.a

for library in "$libdir"/*.so; do
    echo "$(basename "$library" .so) $SOVERSION botwright (>= $VERSION)"
done >DEBIAN/shlibs
echo 'activate-noawait ldconfig' >DEBIAN/triggers
find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums
libraries=$(cd "$work" && dpkg-shlibdeps -O --warnings=0 -xbotwright "$@")

cat >DEBIAN/control <<CONTROL
Package: botwright
Version: $VERSION
Architecture: $architecture
Maintainer: ${MAINTAINER:-Botwright}
Installed-Size: $(du -sk usr | cut -f 1)
Depends: ${libraries#*=}, gcc | c-compiler, libc6-dev, make, pkg-config, check
Recommends: graphviz
Suggests: openarena-server, 0ad, bash-completion
Section: devel
Priority: optional
Description: framework for game bots built from state machines
 States and conditions are written in C and tested alone. The same bot plays on
 an embedded arena and on real game servers, and tells why it does what it does.
 .
 This package has the command, the example bots, the libraries with their
 headers, and the manual.
CONTROL

dpkg-deb --root-owner-group --build . "$package" >/dev/null
echo "Made $package"
