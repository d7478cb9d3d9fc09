unit_tests += {'device': {'sources': files('endurance.cpp', 'host_calls.cpp', 'launches.cpp', 'synchronisation.cpp'), 'suite': 'threads'}}
