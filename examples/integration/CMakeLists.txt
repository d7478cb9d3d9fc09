cmake_minimum_required(VERSION 3.16)
project(integration CXX)

find_package(fractile 0.1 REQUIRED)
find_package(doctest REQUIRED)

add_executable(tile_matmul_test tile_matmul_test.cpp)
target_link_libraries(tile_matmul_test PRIVATE fractile::fractile doctest::doctest)

add_executable(layout_only layout_only.cpp)
target_link_libraries(layout_only PRIVATE fractile::layout)
