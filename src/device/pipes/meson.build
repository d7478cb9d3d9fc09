library_sources += files(
  'cross_core.cpp',
  'deadlock.cpp',
  'pipes.cpp',
  'scheduler.cpp',
  'synchroniser.cpp',
  'thread_pool.cpp',
  'unit_flags.cpp',
)
