unit_tests += {'digests': {'sources': files('digests.cpp')}}
