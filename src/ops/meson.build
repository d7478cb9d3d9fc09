library_sources += files('copy_out.cpp', 'cube.cpp')
