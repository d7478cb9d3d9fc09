library_sources += files('bounds.cpp')
