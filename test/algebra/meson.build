# Enumerating every index of thousands of layouts is slow without the optimiser.
algebra_laws = static_library('algebra-laws', 'laws.cpp', dependencies: test_dep, build_by_default: false)

unit_tests += {'algebra': {
  'sources': files('interface_test.cpp', 'laws_test.cpp', 'static_vectors_test.cpp', 'typed_test.cpp'),
  'dependencies': [tools_dep, declare_dependency(link_with: algebra_laws)],
}}

test('layout-command', find_program('command_test.py'),
  args: [fractile_exe, meson.project_source_root() / 'test/data'],
  suite: 'repeat',
  timeout: 600)

unit_tests += {'tiles': {'sources': files('relayout_test.cpp', 'tiles_test.cpp')}}

# These two link nothing of ours.
test('idioms', executable('test-idioms', 'idioms_test.cpp', 'modes_test.cpp', 'views_test.cpp',
  include_directories: [include_directories('..', '../../include')],
  cpp_args: '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS', link_with: test_main,
  override_options: test_options, build_by_default: false))

test('algebra-on-card', executable('test-algebra-on-card', 'card/kernel.cpp',
  include_directories: include_directories('card', '../../include'),
  cpp_args: '-fno-exceptions', override_options: test_options + ['cpp_std=c++17'], build_by_default: false))
