unit_tests += {
  'tiling': {'sources': files('config_test.cpp', 'planner_test.cpp', 'rules_test.cpp', 'macros_test.cpp'), 'dependencies': tools_dep},
}
