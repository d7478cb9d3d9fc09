library_sources += files('core_memory.cpp', 'global_memory.cpp', 'pages.cpp', 'unwritten_bytes.cpp')
