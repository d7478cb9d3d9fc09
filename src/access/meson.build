library_sources += files('cube_footprints.cpp', 'move_footprints.cpp', 'overlap.cpp', 'range.cpp')
