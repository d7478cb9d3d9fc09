unit_tests += {'kernel': {'sources': files('kernels_2201.cpp', 'kernels_3510.cpp', 'quant_test.cpp', 'stages_test.cpp')}}

# Instructions are compared as bytes, which takes a compiler that can clear their padding.
if cpp.compiles('int main() { int x; __builtin_clear_padding(&x); }', name: '__builtin_clear_padding')
  streams_exe = executable('test-kernel-streams', 'streams_test.cpp',
    objects: mutation_exe.extract_objects('program.cpp'),
    dependencies: test_dep,
    override_options: test_options,
    build_by_default: false)
  test('kernel-streams', find_program('../device/mutation/run.sh'),
    args: [recording_library, streams_exe, fractile_exe, 'test/kernel/streams.asc', '-O0'],
    env: program_env + {'PROGRAM_FOLDER': program_folder},
    timeout: 600)
endif

foreach kind, is_cube : {'cube': 'true', 'vector': 'false'}
  test('kernel-on-card-' + kind, find_program('env'),
    args: [cpp.cmd_array(), '-std=c++17', '-fsyntax-only', '-fno-exceptions', '-DCORE_IS_CUBE=' + is_cube,
      '-I' + meson.current_source_dir() / 'card', '-I' + meson.project_source_root() / 'test/algebra/card',
      '-I' + meson.project_source_root() / 'include', files('card/kernel.cpp')],
    suite: 'compile',
    timeout: 600)
endforeach
