unit_tests += {'routines': {'sources': files('routine_test.cpp')}}
unit_tests += {'shaping': {'sources': files('rearrangements_test.cpp', 'reductions_test.cpp', 'sorts_test.cpp')}}
unit_tests += {'maths': {'sources': files('maths_2201_test.cpp', 'maths_3510_test.cpp')}}
unit_tests += {'networks': {'sources': files('softmax_test.cpp', 'norms_test.cpp', 'quantization_test.cpp')}}
