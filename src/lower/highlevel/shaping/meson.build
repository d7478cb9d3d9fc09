library_sources += files(
  'host_arguments.cpp',
  'broadcast.cpp',
  'filter.cpp',
  'pad.cpp',
  'reduce.cpp',
  'sort.cpp',
  'trans_data.cpp',
  'transpose.cpp',
)
