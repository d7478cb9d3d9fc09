# A template library and its program, set up for the vendor's toolkit. Nothing here knows of Fractile.
cmake_minimum_required(VERSION 3.16)
# [project]
find_package(ASC REQUIRED)
project(tiles LANGUAGES ASC CXX)

set(TILES_ARCH 2201 CACHE STRING "2201 or 3510")
add_compile_options($<$<COMPILE_LANGUAGE:ASC>:--npu-arch=dav-${TILES_ARCH}>
  "SHELL:$<$<COMPILE_LANGUAGE:ASC>:-mllvm -cce-aicore-stack-size=0x8000 -Xhost-start -Wall -Xhost-end>")
link_directories($ENV{ASCEND_HOME_PATH}/lib64)

set_source_files_properties(programs/scaled_product.cc PROPERTIES LANGUAGE ASC)
add_executable(scaled_product programs/scaled_product.cc)
target_include_directories(scaled_product PRIVATE include)
target_link_libraries(scaled_product PRIVATE ascendcl runtime platform c_sec)
# [/project]
