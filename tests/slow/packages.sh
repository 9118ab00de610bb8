#!/usr/bin/env bash
. "$(dirname "$0")/../e2e/support/common.sh"

# Builds from a git URL, deletes the clone and its build, and tunes the example with the installed
# prefix, the tarball and the .deb, each as a user who is not root.
git clone -q "file://$(realpath "$TEST_SOURCE_DIR")" "$tmp/clone"
(cd "$tmp/clone" && cmake --workflow --preset package)
cmake --install "$tmp/clone/build" --prefix "$tmp/from-git" >/dev/null
mkdir "$tmp/packages"
mv "$tmp"/clone/build/*.{deb,tar.gz} "$tmp/packages"
rm -rf "$tmp/clone"
mkdir "$tmp/from-tarball"
tar -xf "$tmp"/packages/*.tar.gz -C "$tmp/from-tarball" --strip-components 1
dpkg-deb --extract "$tmp"/packages/*.deb "$tmp/from-deb"
dpkg-deb --field "$tmp"/packages/*.deb Depends | grep libpapi
# The C++ library is linked in, so the system's may be of any age.
equal "$(find "$tmp/from-deb" -type f -exec readelf -d {} + 2>/dev/null | grep -c 'libstdc++')" 0

as_user=()
[ "$EUID" != 0 ] || as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
unset "${!CLANG_TUNE_@}"
chmod 755 "$tmp"
chmod 777 "$tmp/project" "$TMPDIR" "$HOME"
for prefix in from-git from-tarball from-deb/usr; do
  # shellcheck disable=SC2016
  PATH=$tmp/$prefix/bin:/usr/bin XDG_CACHE_HOME='' "${as_user[@]}" sh -ec '
    rm -rf topics && cp -r "$0/share/doc/clang-tune/examples/topics" . && cd topics
    make CFLAGS=-O3 && clang-tune tune --evaluations 3 -- ./topics 100 && make CFLAGS=-O3
    clang-tune status --check' "$tmp/$prefix"
done
