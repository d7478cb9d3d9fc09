library_sources += files('product.cpp', 'reference.cpp')
