unit_tests += {'tune': {'sources': files('kernels.cpp'), 'dependencies': tools_dep}}
test('tune-command', find_program('command_test.py'), args: fractile_exe, env: program_env, timeout: 600)
