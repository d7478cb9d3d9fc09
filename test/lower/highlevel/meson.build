unit_tests += {'routines': {'sources': files('routine_test.cpp')}}
