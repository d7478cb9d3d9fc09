unit_tests += {'vector': {
  'sources': files('calls_test.cpp', 'mixed_test.cpp', 'print_test.cpp', 'transform_test.cpp'),
  'suite': 'threads',
}}
