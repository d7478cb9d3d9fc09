unit_tests += {'vector': {
  'sources': files('calls_test.cpp', 'calls_2201_test.cpp', 'findings_test.cpp', 'rows_test.cpp', 'state_test.cpp', 'mixed_test.cpp', 'print_test.cpp', 'transform_test.cpp'),
  'suite': 'threads',
}}
unit_tests += {'across-lanes': {
  'sources': files('arrange/calls_test.cpp', 'arrange/moves_test.cpp', 'arrange/reductions_test.cpp'),
}}
