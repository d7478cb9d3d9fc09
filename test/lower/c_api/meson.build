unit_tests += {'c-api': {
  'sources': files('cube_test.cpp', 'moves_test.cpp', 'system_test.cpp'),
  'suite': 'threads',
}}
