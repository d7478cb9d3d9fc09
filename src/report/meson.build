library_sources += files('kinds.cpp')
