library_sources += files('mmad.cpp', 'reference.cpp')
