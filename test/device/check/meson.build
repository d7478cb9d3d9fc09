unit_tests += {'check': {
  'sources': files('bounds.cpp', 'crowds.cpp', 'flags.cpp', 'kernels.cpp', 'long_histories.cpp', 'marks.cpp',
    'races.cpp', 'reports.cpp', 'suppressions.cpp', 'unwritten.cpp'),
  'dependencies': json_dep,
  'suite': 'threads',
}}
