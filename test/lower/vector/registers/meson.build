unit_tests += {'registers': {
  'sources': files('function_test.cpp', 'moves_test.cpp'),
  'suite': 'threads',
}}
