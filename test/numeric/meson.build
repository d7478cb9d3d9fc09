unit_tests += {'numeric': {'sources': files('codec.cpp', 'types.cpp')}}
