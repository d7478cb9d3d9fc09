mutation_exe = executable('test-mutation',
  'bytes.cpp', 'conflicts.cpp', 'mutants.cpp', 'mutation_test.cpp', 'oracle.cpp', 'program.cpp', 'random_program.cpp',
  'vector_call.cpp',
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
  ] + library_objects,
  link_args: ['-Wl,--allow-multiple-definition', '-Wl,-Bsymbolic-functions'],
  soversion: abi_version,
  link_language: 'cpp',
  dependencies: library_deps,
  build_by_default: false)

# These run last, when the programs are in the compile cache.
foreach name, program : programs
  # A recording holds instructions that are plain data, and a vector function is code.
  if program.get('has_functions', false)
    continue
  endif
  test('mutants-' + name, find_program('run.sh'),
    args: [recording_library, mutation_exe, fractile_exe] + program['words'],
    env: program_env + {'PROGRAM_FOLDER': program_folder} + program.get('env', {}),
    suite: 'repeat',
    priority: -1,
    timeout: 600)
endforeach
