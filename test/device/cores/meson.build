unit_tests += {'device': {'sources': files('endurance.cpp', 'launches.cpp', 'synchronisation.cpp'), 'suite': 'threads'}}
