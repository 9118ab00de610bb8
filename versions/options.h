// Clang's table of driver options.
#pragma once

#include <llvm/Config/llvm-config.h>

#if LLVM_VERSION_MAJOR >= 22
#include <clang/Options/Options.h>
#define CT_OPTIONS_TABLE <clang/Options/Options.inc>
namespace ct {
namespace driverOptions = clang::options;
}
#else
#include <clang/Driver/Options.h>
#define CT_OPTIONS_TABLE <clang/Driver/Options.inc>
namespace ct {
namespace driverOptions = clang::driver::options;
}
#endif

namespace ct {

/// Compiled in, so that the wrapper need not load clang's libraries.
const llvm::opt::OptTable &clangOptions();

} // namespace ct
