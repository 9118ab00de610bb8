include_guard(GLOBAL)

# clang_tune(TARGET COMMAND ... [BUDGET time] [WORKING_DIRECTORY dir] [DEPENDS ...] [ALL])
#
# Adds `tune-TARGET`, which builds the target, tunes it on the command and leaves the tuned program
# in its place, and `tune`, which does so for every such target. The command may start with the
# name of an executable target and may hold generator expressions. ALL puts it in the default
# build, where it does nothing while the tuning is fresh.
function(clang_tune target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "BUDGET;WORKING_DIRECTORY" "COMMAND;DEPENDS")
  if(NOT TARGET ${target})
    message(FATAL_ERROR "clang_tune: ${target} is not a target; call this after adding it")
  endif()
  if(NOT DEFINED arg_COMMAND OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "clang_tune: expected (TARGET COMMAND ... [BUDGET time] "
                        "[WORKING_DIRECTORY dir] [DEPENDS ...] [ALL])")
  endif()

  list(POP_FRONT arg_COMMAND program)
  if(TARGET "${program}")
    list(APPEND arg_DEPENDS ${program})
    set(program "$<TARGET_FILE:${program}>")
  endif()

  set(options --apply)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
    list(APPEND options --program "$<TARGET_FILE:${target}>")
  else()
    message(FATAL_ERROR "clang_tune: ${target} is not linked; name a program or shared library "
                        "that holds its code")
  endif()
  if(DEFINED arg_BUDGET)
    list(APPEND options --budget "${arg_BUDGET}")
  endif()
  set(all "")
  if(arg_ALL)
    set(all ALL)
    list(APPEND options --if-stale)
  endif()
  if(NOT DEFINED arg_WORKING_DIRECTORY)
    set(arg_WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()

  add_custom_target(tune-${target} ${all}
    COMMAND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../bin/clang-tune" tune ${options}
            -- "${program}" ${arg_COMMAND}
    DEPENDS ${target} ${arg_DEPENDS}
    WORKING_DIRECTORY "${arg_WORKING_DIRECTORY}"
    USES_TERMINAL VERBATIM)
  if(NOT TARGET tune)
    add_custom_target(tune)
  endif()
  add_dependencies(tune tune-${target})
endfunction()
