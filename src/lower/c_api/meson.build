library_sources += files(
  'bursts.cpp',
  'cube.cpp',
  'cube_moves.cpp',
  'loads.cpp',
  'sync.cpp',
  'system.cpp',
  'ub_moves.cpp',
  'vector.cpp',
  'vector_arrangements.cpp',
)
