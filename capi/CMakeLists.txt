cmake_minimum_required(VERSION 3.21)

file(STRINGS Cargo.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(crampon VERSION ${version} DESCRIPTION "Collision and ray kernel" LANGUAGES C)

set(CRAMPON_RUST_TARGET "" CACHE STRING "Rust's name for the target, such as thumbv7em-none-eabihf; empty for this machine")
set(CRAMPON_RUST_CPU "" CACHE STRING "The least CPU that the library must run on, such as x86-64-v3; empty for any")
option(CRAMPON_TESTS "Build the tests of the C interface, for ctest" OFF)
if(CMAKE_CROSSCOMPILING AND NOT CRAMPON_RUST_TARGET)
    message(FATAL_ERROR "crampon: set CRAMPON_RUST_TARGET to Rust's name for the target")
endif()
find_program(CRAMPON_CARGO cargo REQUIRED)

set(cargo_folder ${PROJECT_BINARY_DIR}/cargo)
set(object ${cargo_folder}/crampon${CMAKE_C_OUTPUT_EXTENSION})
add_custom_target(crampon_object
    COMMAND ${CMAKE_COMMAND} -DCARGO=${CRAMPON_CARGO} -DRUST_TARGET=${CRAMPON_RUST_TARGET} -DRUST_CPU=${CRAMPON_RUST_CPU}
        -DFOLDER=${cargo_folder} -DOBJECT=${object} -P object.cmake
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    BYPRODUCTS ${object}
    COMMENT "Compiling crampon"
    VERBATIM)
set_property(TARGET crampon_object PROPERTY ADDITIONAL_CLEAN_FILES ${cargo_folder})

include(GNUInstallDirs)
set(kinds static)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Generic")
    list(APPEND kinds shared)
endif()
foreach(kind ${kinds})
    string(TOUPPER ${kind} type)
    add_library(crampon_${kind} ${type} ${object})
    add_library(crampon::${kind} ALIAS crampon_${kind})
    add_dependencies(crampon_${kind} crampon_object)
    set_target_properties(crampon_${kind} PROPERTIES OUTPUT_NAME crampon EXPORT_NAME ${kind} LINKER_LANGUAGE C
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    target_include_directories(crampon_${kind} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(crampon_${kind} PUBLIC m)
    install(TARGETS crampon_${kind} EXPORT crampon)
endforeach()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(crampon-config-version.cmake COMPATIBILITY SameMinorVersion)
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(crampon.pc.in crampon.pc @ONLY)
install(FILES include/crampon.h TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/crampon.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/crampon-config-version.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/crampon)
install(EXPORT crampon NAMESPACE crampon:: FILE crampon-config.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/crampon)

if(CRAMPON_TESTS)
    enable_testing()
    add_executable(crampon_tests tests/main.c tests/convex2.c tests/convex3.c tests/rays.c tests/scenes.c tests/composites.c)
    target_compile_options(crampon_tests PRIVATE -std=c99 -pedantic -Wall -Werror)
    target_link_libraries(crampon_tests crampon::static)
    add_test(NAME interface COMMAND crampon_tests)
endif()
