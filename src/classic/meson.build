library_sources += files('copy.cpp', 'operands.cpp', 'pipe.cpp', 'print.cpp', 'vector.cpp')
