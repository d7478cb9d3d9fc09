library_sources += files(
  'array.cpp',
  'routine.cpp',
  'tiling_struct.cpp',
)

subdir('maths')
subdir('networks')
subdir('shaping')
