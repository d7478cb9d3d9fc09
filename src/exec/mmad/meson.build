library_sources += files('mmad.cpp', 'product.cpp', 'reference.cpp')
