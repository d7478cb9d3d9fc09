unit_tests += {'layout': {'sources': files('static_test.cpp')}}
