cmake_minimum_required(VERSION 3.25)
project(clang-tune VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "" FORCE)
endif()
include(CTest)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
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
include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})

# One static library per folder, named for it: driver/cache is ct-driver-cache.
function(folder_library folder)
  string(REPLACE "/" "-" name "ct-${folder}")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

folder_library(model Eigen3::Eigen)
folder_library(passes/recipe)
folder_library(passes/ir ct-passes-recipe)
folder_library(driver/support Threads::Threads)
folder_library(driver/measure ct-driver-support Boost::regex)

# The build tree has the layout of an installed prefix, so both find their parts the same way.
set(private_dir lib/clang-tune)

file(GLOB plugin_sources CONFIGURE_DEPENDS passes/plugin/*.cpp)
add_library(passes MODULE ${plugin_sources})
target_link_libraries(passes PRIVATE ct-passes-ir LLVM)

file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
add_library(clang-tune-runtime SHARED ${runtime_sources})
target_link_libraries(clang-tune-runtime PRIVATE ${PAPI_LIBRARY} ${PFM_LIBRARY})

set_target_properties(passes PROPERTIES PREFIX "")
set_target_properties(passes clang-tune-runtime PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${private_dir})

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
