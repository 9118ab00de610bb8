# Builds a project through clang-tune:
#   cmake -B build --toolchain PREFIX/share/clang-tune/toolchain.cmake
# To keep a toolchain file of your own, add -DCLANG_TUNE_TOOLCHAIN_FILE=/path/to/it.

if(CLANG_TUNE_TOOLCHAIN_FILE)
  include("${CLANG_TUNE_TOOLCHAIN_FILE}")
  list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CLANG_TUNE_TOOLCHAIN_FILE)
endif()

get_filename_component(clang_tune_bin "${CMAKE_CURRENT_LIST_DIR}/../../bin" ABSOLUTE)
set(CMAKE_C_COMPILER "${clang_tune_bin}/clang-tune")
set(CMAKE_CXX_COMPILER "${clang_tune_bin}/clang-tune++")
unset(clang_tune_bin)

include("${CMAKE_CURRENT_LIST_DIR}/ClangTune.cmake")
