unit_tests += {'cube': {'sources': files('copy_out_test.cpp', 'cube_2201_test.cpp', 'mmad_test.cpp', 'quant_test.cpp')}}
