unit_tests += {'classic': {
  'sources': files('copies_test.cpp', 'cube_test.cpp', 'loads_test.cpp', 'queues_test.cpp', 'rules_test.cpp',
    'resources_test.cpp'),
  'suite': 'threads',
}}
unit_tests += {'classic-cube': {'sources': files('cube_modes_test.cpp', 'sparse_test.cpp', 'windows_test.cpp')}}
unit_tests += {'system': {'sources': files('shaped_copies_test.cpp', 'system_test.cpp', 'groups_test.cpp'), 'suite': 'threads'}}
