# As in the vendor's samples: the package is found through ASCEND_HOME_PATH, and subfolders have settings of their own.
cmake_minimum_required(VERSION 3.16)
set(CMAKE_PREFIX_PATH $ENV{ASCEND_HOME_PATH})
set(CMAKE_ASC_RUN_MODE npu)
set(CMAKE_ASC_ARCHITECTURES dav-3510)
find_package(ASC REQUIRED)
project(libraries LANGUAGES ASC CXX)

add_subdirectory(kernels)
add_library(newer STATIC kernels/describe.asc)
target_compile_definitions(newer PRIVATE DESCRIBE=DescribeNewer)

add_executable(program main.cpp)
# A project's own target may have the name of one of the toolkit's libraries.
add_library(runtime INTERFACE)
target_link_libraries(runtime INTERFACE newer older)
target_link_libraries(program PRIVATE runtime c_sec)
set_target_properties(program PROPERTIES LINKER_LANGUAGE CXX)
