unit_tests += {'tune': {'sources': files('kernels.cpp'), 'dependencies': tools_dep}}
test('tune-command', find_program('command_test.py'),
  args: [fractile_exe, 'BuiltInKernels', 'Tilings', 'OwnKernel'], env: program_env, timeout: 600)
test('tune-large', find_program('command_test.py'), args: [fractile_exe, 'LargeProducts'], suite: 'repeat', timeout: 600)
