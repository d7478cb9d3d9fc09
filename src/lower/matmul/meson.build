library_sources += files(
  'client/binding.cpp',
  'client/limits.cpp',
  'server/copy_in.cpp',
  'server/copy_out.cpp',
  'client/iteration.cpp',
  'launch.cpp',
  'server/moves.cpp',
  'server/pipeline.cpp',
  'server/schedulers.cpp',
  'server/space.cpp',
  'storage.cpp',
  'server/turn.cpp',
)
