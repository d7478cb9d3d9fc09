library_sources += files(
  'binding.cpp',
  'client/limits.cpp',
  'copy_in.cpp',
  'copy_out.cpp',
  'iteration.cpp',
  'launch.cpp',
  'moves.cpp',
  'pipeline.cpp',
  'schedulers.cpp',
  'space.cpp',
  'storage.cpp',
  'turn.cpp',
)
