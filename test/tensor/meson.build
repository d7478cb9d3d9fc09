unit_tests += {'tensor': {'sources': files('tensor_test.cpp')}}
