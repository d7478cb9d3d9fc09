unit_tests += {'mmad': {'sources': files('mmad.cpp', 'mmad_wide.cpp'), 'dependencies': highway_dep}}
