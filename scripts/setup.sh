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

# configure PACKAGE...: configures build/, with these packages besides those of every build.
configure() {
  need clang-22 llvm-22-dev libclang-22-dev libclang-rt-22-dev libpolly-22-dev lld-22 \
    libzstd-dev zlib1g-dev libpapi-dev libpfm4-dev libeigen3-dev libboost-program-options-dev \
    libboost-regex-dev libboost-math-dev doctest-dev libsqlite3-dev cmake ninja-build make g++ "$@"
  cmake -S . -B build -G Ninja -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
    -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
}
