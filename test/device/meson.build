unit_tests += {'device': {'sources': files('host_calls.cpp', 'launches.cpp', 'synchronisation.cpp'), 'suite': 'threads'}}
