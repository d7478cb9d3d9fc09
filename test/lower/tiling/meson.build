unit_tests += {'tiling': {'sources': files('planner_test.cpp', 'rules_test.cpp'), 'dependencies': tools_dep}}
