library_sources += files(
  'describe.cpp',
  'host_planner.cpp',
  'planner.cpp',
  'tiling_key.cpp',
  'grid.cpp',
  'host_results.cpp',
)
