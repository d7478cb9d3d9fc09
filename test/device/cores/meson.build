unit_tests += {'device': {'sources': files('control.cpp', 'core_kinds.cpp', 'endurance.cpp', 'on_2201.cpp', 'launches.cpp', 'left_modes.cpp', 'synchronisation.cpp'), 'suite': 'threads'}}
