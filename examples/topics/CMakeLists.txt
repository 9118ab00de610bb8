cmake_minimum_required(VERSION 4.4)
project(topics LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

add_library(nmf STATIC matrix.c nmf.c)
target_link_libraries(nmf PRIVATE m)

add_executable(topics main.c)
target_link_libraries(topics PRIVATE nmf)

# clang-tune's toolchain file defines the command; without it this is an ordinary project.
if(COMMAND clang_tune)
  clang_tune(topics COMMAND $<TARGET_FILE:topics> 250 BUDGET 30s)
endif()
