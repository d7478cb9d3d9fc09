library_sources += files(
  'copy.cpp',
  'cube.cpp',
  'load.cpp',
  'operands.cpp',
  'pipe.cpp',
  'print.cpp',
  'rules.cpp',
  'vector.cpp',
)
