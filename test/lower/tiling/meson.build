unit_tests += {'tiling': {
  'sources': files('case_file_test.cpp', 'planner_test.cpp', 'rules_test.cpp'),
  'dependencies': tools_dep,
}}

test('tiling-command', find_program('command_test.py'), args: [fractile_exe, files('../data/tilings.jsonl')])
