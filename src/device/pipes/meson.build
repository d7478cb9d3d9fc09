library_sources += files(
  'cross_core.cpp',
  'pipe_findings.cpp',
  'pipes.cpp',
  'scheduler.cpp',
  'thread_pool.cpp',
  'unit_flags.cpp',
)
