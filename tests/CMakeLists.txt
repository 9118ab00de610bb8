find_package(doctest REQUIRED CONFIG)

add_library(test-main STATIC helpers/main.cpp)
target_link_libraries(test-main PUBLIC doctest::doctest ct-support LLVM)
target_compile_definitions(test-main PUBLIC
  TEST_CLANG="${CLANG_TUNE_CLANG}"
  TEST_PLUGIN="$<TARGET_FILE:passes>"
  TEST_RUNTIME="$<TARGET_FILE:clang-tune-runtime>"
  TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One doctest program per source folder: tests/driver/cache becomes test-driver-cache.
function(folder_test folder)
  string(REPLACE "/" "-" name "test-${folder}")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN} test-main)
  # Optimising a test takes longer than running it, unless it is mostly sums.
  if(NOT folder MATCHES "^(model|driver/search)$")
    target_compile_options(${name} PRIVATE -O0)
  endif()
  add_dependencies(${name} passes clang-tune-runtime)
  add_test(NAME ${name} COMMAND ${name} --test-suite-exclude=pmu)
endfunction()

folder_test(support)
folder_test(model ct-model)
folder_test(kb ct-kb)
folder_test(passes/recipe ct-passes-recipe)
folder_test(passes/ir ct-passes-profile)
folder_test(passes/profile ct-passes-profile)
folder_test(passes/estimate ct-passes-estimate ct-passes-profile)
folder_test(passes/plugin ct-driver-cache ct-passes-ir)
folder_test(differential ct-passes-ir)
target_sources(test-differential PRIVATE passes/plugin/sample.cpp)
foreach(folder project cache replay oracle measure profile search results report train cli)
  folder_test(driver/${folder} ct-driver-${folder})
endforeach()

add_test(NAME test-pmu COMMAND test-passes-profile --test-suite=pmu)
set_tests_properties(test-pmu PROPERTIES SKIP_RETURN_CODE 77)

# Built only on request, in a build whose flags have -fsanitize=fuzzer-no-link.
add_executable(fuzz-parsers EXCLUDE_FROM_ALL fuzz/parsers.cpp ../driver/cli/settings.cpp
               ../driver/cli/command.cpp)
target_link_libraries(fuzz-parsers PRIVATE ct-kb ct-driver-replay ct-driver-measure
                      Boost::program_options LLVM -fsanitize=fuzzer)

# One test per script in e2e/. They need only the target `product`.
file(GLOB scripts CONFIGURE_DEPENDS e2e/*.sh)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME e2e-${name} COMMAND bash ${script})
  set_tests_properties(e2e-${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77
    ENVIRONMENT "TEST_BUILD_DIR=${PROJECT_BINARY_DIR};TEST_CLANG=${CLANG_TUNE_CLANG}")
endforeach()

add_test(NAME test-layers COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py)
add_test(NAME test-bench COMMAND python3 -m unittest WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/bench)
