# find_package(ClangTune) gives clang_tune(). The compilers must be chosen before project().

get_filename_component(ClangTune_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(ClangTune_EXECUTABLE "${ClangTune_PREFIX}/bin/clang-tune")
include("${ClangTune_PREFIX}/share/clang-tune/ClangTune.cmake")
