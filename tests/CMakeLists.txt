find_package(doctest REQUIRED CONFIG)

# Optimising a test further takes longer than running it.
add_compile_options(-Og)

add_library(test-main STATIC helpers/main.cpp)
target_link_libraries(test-main PUBLIC doctest::doctest ct-wrapper LLVM)
target_compile_definitions(test-main PUBLIC
  TEST_CLANG="${CLANG_TUNE_CLANG}"
  TEST_PLUGIN="$<TARGET_FILE:passes>"
  TEST_RUNTIME="$<TARGET_FILE:clang-tune-runtime>"
  TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# A doctest program, with a test for each of its folders: tests/driver/cache is test-driver-cache.
function(test_program program)
  add_executable(${program})
  target_link_libraries(${program} PRIVATE test-main)
  add_dependencies(${program} passes clang-tune-runtime)
  foreach(folder ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(${program} PRIVATE ${sources})
    string(REPLACE "/" "-" name "test-${folder}")
    add_test(NAME ${name} COMMAND ${program} --source-file=*/tests/${folder}/* --test-suite-exclude=pmu)
  endforeach()
endfunction()

test_program(test-driver support kb driver/project driver/cache driver/replay driver/oracle
             driver/measure driver/profile driver/search driver/results driver/report driver/train
             driver/cli)
test_program(test-passes passes/recipe passes/ir passes/profile passes/carry passes/estimate passes/plugin
             differential)
test_program(test-model model)
target_link_libraries(test-driver PRIVATE ct-stages)
target_link_libraries(test-passes PRIVATE ct-passes)
target_link_libraries(test-model PRIVATE ct-model)

add_test(NAME test-pmu COMMAND test-passes --test-suite=pmu)
set_tests_properties(test-pmu PROPERTIES SKIP_RETURN_CODE 77)

# Built only on request, in a build whose flags have -fsanitize=fuzzer-no-link.
add_executable(fuzz-parsers EXCLUDE_FROM_ALL fuzz/parsers.cpp)
target_link_libraries(fuzz-parsers PRIVATE ct-stages LLVM -fsanitize=fuzzer)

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
