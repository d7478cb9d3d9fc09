# Debian describes doctest to CMake alone, and it is only a header.
if not cpp.has_header('doctest/doctest.h', required: get_option('tests'))
  subdir_done()
endif

# Tests spend their time in the library, so they are compiled for a quick build, not a quick run.
test_options = ['optimization=0']
test_main = static_library('test-main', 'support/main.cpp',
  override_options: test_options, build_by_default: false)
test_dep = declare_dependency(
  include_directories: [include_directories('.'), private_includes],
  compile_args: ['-DFRACTILE_TEST_DATA="@0@"'.format(meson.current_source_dir() / 'data')],
  link_with: test_main,
  dependencies: [fractile_dep, fmt_dep, threads_dep])

# For tests that call `fractile run`: its programs are built as the library was, and cached in the build folder.
program_compiler = cpp.cmd_array()
if get_option('b_sanitize') != 'none'
  # Offset 0 of an on-chip buffer is a null pointer, which a right kernel may follow.
  program_compiler += ['-fsanitize=' + get_option('b_sanitize'), '-fno-sanitize=null']
endif
# A small cache keeps no precompiled headers, which would only slow programs that are built once.
program_env = {
  'CXX': ' '.join(program_compiler),
  'FRACTILE_CACHE_DIR': meson.current_build_dir() / 'cache',
  'FRACTILE_CACHE_MIB': '128',
}

# Each folder adds its doctest programs here, as name: {'sources': ..., 'dependencies': ..., 'cpp_args': ..., 'suite': ...}.
# 'runs' lists other programs that the test starts.
unit_tests = {}

subdir('numeric')
subdir('layout')
subdir('algebra')
subdir('arch')
subdir('tensor')
subdir('device/units')
subdir('device/check')
subdir('device/timing')
subdir('device/cores')
subdir('host')
subdir('lower/tensor')
subdir('lower/vector')
subdir('lower/vector/registers')
subdir('lower/classic')
subdir('lower/c_api')
subdir('lower/tiling')
subdir('lower/matmul')
subdir('lower/highlevel')
subdir('lower/op_host')
subdir('tools/layout')
subdir('tools/tiling')
subdir('tools/driver')
subdir('tools/tune')
subdir('compile_fail')
subdir('programs')
subdir('python')
subdir('device/mutation')
subdir('kernel')
subdir('arm')
subdir('docs')
subdir('tree')
subdir('bench')
subdir('fuzz')

foreach name, unit : unit_tests
  test(name,
    executable('test-' + name, unit['sources'],
      cpp_args: unit.get('cpp_args', []),
      dependencies: [test_dep, unit.get('dependencies', [])],
      override_options: test_options,
      build_by_default: false),
    depends: unit.get('runs', []),
    suite: unit.get('suite', []),
    timeout: 600)
endforeach
