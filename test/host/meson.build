unit_tests += {'host': {'sources': files('host_calls.cpp'), 'suite': 'threads'}}
