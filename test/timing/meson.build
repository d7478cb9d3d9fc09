unit_tests += {'timing': {'sources': files('model.cpp', 'reports.cpp'), 'dependencies': json_dep}}
