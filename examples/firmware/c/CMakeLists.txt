# cmake -S examples/firmware/c -B FOLDER --toolchain m4f.cmake, then `cmake --build` and `ctest` there.
cmake_minimum_required(VERSION 3.21)
project(crampon_firmware C)
enable_testing()

add_library(start OBJECT start.c)

set(CRAMPON_TESTS ON)
add_subdirectory(../../../capi crampon)
target_link_libraries(crampon_tests start)

add_executable(bumper bumper.c)
target_link_libraries(bumper start crampon::static)
add_test(NAME bumper COMMAND bumper)
