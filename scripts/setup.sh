# shellcheck shell=bash
# The set-up that the scripts share. Sourcing it moves to the root of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# need PACKAGE...: installs those Debian packages that are missing.
need() {
  local package missing=() as_root=()
  for package in "$@"; do
    [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} != 0 ] || return 0
  [ "$EUID" = 0 ] || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -q
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qy --no-install-recommends "${missing[@]}"
}

# LLVM=19 in the environment builds for that release, in a folder of its own.
llvm=${LLVM:-22}
build=build${LLVM:+/llvm-$LLVM}

# configure PACKAGE...: configures $build, with these packages besides those of every build.
configure() {
  need {clang,lld}-"$llvm" {llvm,libclang,libclang-rt,libpolly}-"$llvm"-dev \
    libzstd-dev zlib1g-dev libpapi-dev libpfm4-dev libeigen3-dev libboost-program-options-dev \
    libboost-regex-dev libboost-math-dev doctest-dev libsqlite3-dev cmake ninja-build make g++ "$@"
  cmake -S . -B "$build" -G Ninja -DCLANG_TUNE_LLVM="$llvm" -DCMAKE_C_COMPILER="clang-$llvm" \
    -DCMAKE_CXX_COMPILER="clang++-$llvm" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
}
