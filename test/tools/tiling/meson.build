unit_tests += {'tiling-files': {'sources': files('case_file_test.cpp'), 'dependencies': tools_dep}}
test('tiling-command', find_program('command_test.py'), args: [fractile_exe, files('../../data/tilings.jsonl')])
