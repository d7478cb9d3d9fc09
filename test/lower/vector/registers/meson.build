unit_tests += {'registers': {
  'sources': files('function_test.cpp', 'moves_test.cpp'),
  'suite': 'threads',
}}
unit_tests += {'register-math': {
  'sources': files('across_lanes_test.cpp', 'elementwise_test.cpp', 'typed_calls_test.cpp'),
}}
