# Records `fractile c++` as the compiler of the ASC language.
set(CMAKE_ASC_COMPILER "${fractile_COMMAND}")
set(CMAKE_ASC_COMPILER_ENV_VAR ASC_COMPILER)
find_program(CMAKE_AR ar)
configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake.in" "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake"
  @ONLY)
