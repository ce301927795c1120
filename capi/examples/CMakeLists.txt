# Uses an installed crampon: cmake -S capi/examples -B FOLDER -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.21)
project(crampon_examples C CXX)
find_package(crampon 0.1 REQUIRED)

add_executable(pair pair.c)
target_link_libraries(pair crampon::static)

add_executable(level level.cpp)
target_link_libraries(level crampon::shared)
