unit_tests += {'c-api': {
  'sources': files('cube_test.cpp', 'moves_test.cpp', 'system_test.cpp', 'vector_test.cpp'),
  'suite': 'threads',
}}
