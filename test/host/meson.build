unit_tests += {'host': {'sources': files('devices.cpp', 'float_mode.cpp', 'host_calls.cpp'), 'suite': 'threads'}}

# A sanitizer takes the signals of a crash for itself.
if get_option('b_sanitize') == 'none'
  test('endings', find_program('endings_test.py'), args: fractile_exe, env: program_env, timeout: 600)
endif
