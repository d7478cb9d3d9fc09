unit_tests += {'layout': {'sources': files('vectors_test.cpp')}}
