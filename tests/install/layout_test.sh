# shellcheck shell=bash disable=SC2154 # run.sh sets the variables
# make install, make uninstall and the Debian package.

test_a_staged_tree_works_where_it_lies_and_goes_without_a_trace() {
    mkdir -p 'the stage/opt/bin'
    local where=(DESTDIR="$PWD/the stage" PREFIX=/opt LIBDIR=/opt/lib/other)
    checkout_make install "${where[@]}"
    checkout_make install "${where[@]}"
    prints '^/opt/lib/other$' env PKG_CONFIG_PATH='the stage/opt/lib/other/pkgconfig' \
        pkg-config --variable=libdir botwright
    diff /dev/null <(grep -rlF 'the stage' 'the stage')
    diff /dev/null <(find 'the stage' -xtype l -o -lname '/*' -o -lname "*$checkout*")
    mv 'the stage' moved
    prints 'played 1.0 s' moved/opt/bin/botwright run "$checkout/examples/01-guard" --seconds 1
    mv moved 'the stage'

    echo mine >'the stage/opt/share/mine'
    checkout_make uninstall "${where[@]}"
    diff <(printf '%s\n' . ./opt ./opt/bin ./opt/share ./opt/share/mine) <(cd 'the stage' && find . | sort)
    fails_with 'nothing is installed' checkout_make uninstall "${where[@]}"
}

test_a_prefix_that_no_program_could_remember_is_refused() {
    fails_with 'choose another PREFIX' checkout_make install PREFIX="$PWD/a,b"
    [ ! -e a,b ]
}

test_the_manual_keeps_its_links() {
    cd "$prefix/share/doc/botwright/docs" || return
    diff <(cd "$checkout/docs" && ls) <(ls)
    grep -Eoh ']\(\.\./(README|examples|\w+/include)[^)#]*' ./*.md | cut -c 3- | xargs ls -d
    prints 'on forts' botwright run follower --seconds 1 --server "arena:$prefix/share/botwright/maps/forts.map"
}

test_the_package_has_all_that_a_project_needs() {
    checkout_make package PACKAGE_FOLDER="$PWD"
    local needed
    for needed in 'libc6 \(>=' libcurl libjansson liblua libsqlite3 gcc libc6-dev make pkg-config check; do
        prints "(^|, )$needed" dpkg-deb --field ./*.deb Depends
    done
    prints "^botwright $(dpkg-deb --field ./*.deb Version)$" botwright --version
    dpkg-deb -x ./*.deb root
    diff /dev/null <(grep -l rpath root/usr/lib/*/pkgconfig/*.pc)

    local libdirs=("$PWD"/root/usr/lib/*)
    export PATH=$PWD/root/usr/bin:$PATH PKG_CONFIG_SYSROOT_DIR=$PWD/root LD_LIBRARY_PATH=${libdirs[0]}
    unset PKG_CONFIG_PATH
    plays_and_starts_a_project
    prints "libbotwright.so.* => $PWD/root" ldd 'my bot/build/tests'
}
