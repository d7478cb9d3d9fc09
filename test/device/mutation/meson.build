mutation_exe = executable('test-mutation',
  'bytes.cpp', 'conflicts.cpp', 'mutants.cpp', 'mutation_test.cpp', 'oracle.cpp', 'program.cpp', 'random_program.cpp',
  dependencies: [test_dep, json_dep],
  override_options: ['optimization=1'],
  build_by_default: false)

test('mutants-random', mutation_exe, timeout: 600)

# The library once more, with the recorder's functions in place of those that share their names.
recording_library = shared_library('fractile',
  link_whole: [
    static_library('recorder', 'recorder.cpp', 'program.cpp',
      include_directories: [public_includes, private_includes, include_directories('../..')],
      cpp_args: library_flags,
      dependencies: library_deps,
      override_options: test_options,
      build_by_default: false),
    static_library('recorded', objects: libfractile.extract_all_objects(recursive: true), build_by_default: false),
    separate_objects,
    current_core,
  ],
  link_args: ['-Wl,--allow-multiple-definition', '-Wl,-Bsymbolic-functions'],
  link_language: 'cpp',
  dependencies: library_deps,
  build_by_default: false)

# These run last, when the programs are in the compile cache.
foreach name, program : programs
  test('mutants-' + name, find_program('run.sh'),
    args: [recording_library, mutation_exe, fractile_exe] + program['words'],
    env: program_env + {'PROGRAM_FOLDER': program_folder} + program.get('env', {}),
    suite: 'repeat',
    priority: -1,
    timeout: 600)
endforeach
