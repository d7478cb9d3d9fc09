library_sources += files(
  'array.cpp',
  'routine.cpp',
)

subdir('maths')
subdir('networks')
subdir('shaping')
