library_sources += files(
  'array.cpp',
  'host_arguments.cpp',
  'routine.cpp',
  'tiling_struct.cpp',
)

subdir('maths')
subdir('networks')
subdir('shaping')
