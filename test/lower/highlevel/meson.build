unit_tests += {'routines': {'sources': files('routine_test.cpp')}}
unit_tests += {'shaping': {'sources': files('rearrangements_test.cpp', 'reductions_test.cpp', 'sorts_test.cpp')}}
unit_tests += {'maths': {'sources': files('maths_2201_test.cpp', 'maths_3510_test.cpp')}}
