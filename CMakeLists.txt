cmake_minimum_required(VERSION 4.4)
project(clang-tune VERSION 0.3.0 LANGUAGES C CXX)

# Clang builds only the fuzzers.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|Clang)$" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "clang-tune needs GCC 16, and ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}; set CXX to a g++ 16")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Reading LLVM's and the standard headers is most of a compile, so each target's files are read as
# one. Turn it off to rebuild a file at a time.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "" FORCE)
endif()
include(CMakePackageConfigHelpers)
include(CTest)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
set(Boost_USE_STATIC_LIBS ON) # Exceptions must not cross into another copy of the C++ library.
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options regex)
find_package(Eigen3 3.4 REQUIRED CONFIG)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_library(PAPI_LIBRARY papi REQUIRED)
find_library(PFM_LIBRARY pfm REQUIRED)
# The plugin loads only into the clang of the LLVM that it was built against.
find_program(CLANG_TUNE_CLANG clang HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections
                    -fdata-sections -fvisibility=hidden)
# GCC 16's library is linked in and kept private: the system's may be older, and it is the one that
# clang has loaded by the time it loads our plugin.
add_link_options(-static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:--as-needed
                 LINKER:--gc-sections)
include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})

function(folders_library name)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE source_patterns)
  list(TRANSFORM ARGN APPEND /*.h OUTPUT_VARIABLE header_patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${source_patterns})
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${header_patterns})
  list(FILTER sources EXCLUDE REGEX "/(main\\.cpp$|corpus/)")
  list(FILTER headers EXCLUDE REGEX "/corpus/")
  add_library(${name} STATIC ${sources})
  target_sources(${name} PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR} FILES ${headers})
endfunction()

folders_library(ct-stages kb driver/evaluate driver/search driver/results driver/doctor driver/status
                driver/report driver/train driver/tune driver/cli)
folders_library(ct-tools driver/executor driver/replay driver/merge driver/sandbox driver/oracle
                driver/measure driver/profile)
folders_library(ct-passes passes/ir passes/profile passes/carry passes/estimate passes/transforms)
folders_library(ct-model model)
folders_library(ct-wrapper support driver/project driver/cache driver/wrapper)
folders_library(ct-recipe passes/recipe)
target_link_libraries(ct-stages PUBLIC ct-tools ct-model SQLite3::SQLite3 Boost::program_options)
target_link_libraries(ct-tools PUBLIC ct-wrapper ct-passes Eigen3::Eigen Boost::regex)
target_link_libraries(ct-passes PUBLIC ct-recipe)
target_link_libraries(ct-model PUBLIC Eigen3::Eigen)
target_link_libraries(ct-wrapper PUBLIC ct-recipe Threads::Threads)
target_compile_definitions(ct-wrapper PRIVATE CLANG_TUNE_CLANG="${CLANG_TUNE_CLANG}")
target_compile_definitions(ct-stages PRIVATE CLANG_TUNE_VERSION="${PROJECT_VERSION}")
target_include_directories(ct-passes SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS}/polly) # for isl

# Loading a shared library costs each compiler call more than all the rest of the wrapper, so it
# loads only libc, and has a fixed address so that clang's option table needs no relocating.
add_executable(clang-tune driver/wrapper/main.cpp)
target_link_libraries(clang-tune PRIVATE ct-wrapper LLVMOption LLVMSupport)
target_link_options(clang-tune PRIVATE -no-pie)

add_executable(clang-tune-driver driver/cli/main.cpp)
target_link_libraries(clang-tune-driver PRIVATE ct-stages LLVM)

file(GLOB plugin_sources CONFIGURE_DEPENDS passes/plugin/*.cpp)
add_library(passes MODULE ${plugin_sources})
target_link_libraries(passes PRIVATE ct-passes LLVM)
target_link_options(passes PRIVATE LINKER:--no-undefined)

file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
add_library(clang-tune-runtime SHARED ${runtime_sources})
target_link_libraries(clang-tune-runtime PRIVATE ${PAPI_LIBRARY} ${PFM_LIBRARY})

# The build tree has the layout of an installed prefix, so both find their parts the same way.
set(private_dir lib/clang-tune)
set(data_dir share/clang-tune)
set(private_targets clang-tune-driver passes clang-tune-runtime)
set(data_files cmake/toolchain.cmake cmake/ClangTune.cmake cmake/native.ini kb/data/base.json)
set_target_properties(passes PROPERTIES PREFIX "")
set_target_properties(${private_targets} PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${private_dir}
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${private_dir}
                      INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(clang-tune PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(CREATE_LINK clang-tune ${PROJECT_BINARY_DIR}/bin/clang-tune++ SYMBOLIC)
foreach(file ${data_files})
  get_filename_component(name ${file} NAME)
  configure_file(${file} ${data_dir}/${name} COPYONLY)
endforeach()
add_custom_command(TARGET clang-tune-driver POST_BUILD
                   COMMAND clang-tune-driver manuals ${PROJECT_BINARY_DIR}/share)
configure_file(cmake/ClangTuneConfig.cmake share/cmake/ClangTune/ClangTuneConfig.cmake COPYONLY)
write_basic_package_version_file(share/cmake/ClangTune/ClangTuneConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
add_custom_target(product DEPENDS clang-tune ${private_targets})

install(TARGETS clang-tune DESTINATION bin)
install(FILES ${PROJECT_BINARY_DIR}/bin/clang-tune++ DESTINATION bin)
install(TARGETS ${private_targets} DESTINATION ${private_dir})
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION share)
install(FILES README.md LICENSE DESTINATION share/doc/clang-tune)
install(DIRECTORY docs examples DESTINATION share/doc/clang-tune)
include(cmake/Packages.cmake)

if(BUILD_TESTING)
  # Beside the driver, so that it finds the plugin and the runtime as that does. Not installed.
  file(GLOB study_sources CONFIGURE_DEPENDS study/*.cpp)
  add_executable(study ${study_sources})
  target_link_libraries(study PRIVATE ct-stages LLVM)
  target_compile_options(study PRIVATE -Og)
  set_target_properties(study PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${private_dir})
  add_subdirectory(tests)
endif()
