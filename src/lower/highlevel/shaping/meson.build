library_sources += files(
  'broadcast.cpp',
  'filter.cpp',
  'pad.cpp',
  'reduce.cpp',
  'sort.cpp',
  'trans_data.cpp',
  'transpose.cpp',
)
