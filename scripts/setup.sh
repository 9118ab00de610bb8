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

# require NAME VERSION FOUND HINT: stops unless the version that was found is that or a later one.
require() {
  printf '%s\n' "$2" "$3" | sort --version-sort --check=quiet && return
  echo "clang-tune needs $1 $2 or later, and found ${3:-none}. $4" >&2
  exit 1
}

# prepare PACKAGE...: installs these packages besides those of every build.
prepare() {
  local compiler=${CXX:-c++}
  require GCC 16 "$("$compiler" -dumpfullversion 2>/dev/null)" \
    "Put it on PATH as c++, or name its g++ in CXX. Debian 12 lacks it; conda-forge has it as gxx."
  require CMake 4.4 "$(cmake --version 2>/dev/null | awk 'NR == 1 { print $3 }')" \
    "Put it on PATH. Debian 12 lacks it; conda-forge has it as cmake."
  need {clang,lld}-22 {llvm,libclang,libclang-rt,libpolly}-22-dev libzstd-dev zlib1g-dev \
    libpapi-dev libpfm4-dev libeigen3-dev libboost-program-options-dev libboost-regex-dev \
    libboost-math-dev doctest-dev libsqlite3-dev ninja-build make "$@"
}

cores=$(nproc)
export CMAKE_BUILD_PARALLEL_LEVEL=$cores CTEST_PARALLEL_LEVEL=$cores
