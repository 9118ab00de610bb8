#pragma once

#include "support/files.h"

namespace ct {

/// The value of an environment variable; empty if it is not set.
std::string environmentValue(const char *name);

/// Our own parts, found from the running program so that the prefix can move.
Path wrapperPath(bool cxx);
Path driverPath();
Path pluginPath();
Path runtimePath();
Path bundledBasePath();

/// The clang that the plugin was built for.
Path clangPath(bool cxx);
/// The lld beside it.
Path lldPath();

/// The model of this machine's CPU, as LLVM names it.
std::string cpuName();

/// Where records and history are kept: private to the user, and outside any source tree.
llvm::Expected<Path> stateDirectory();

} // namespace ct
