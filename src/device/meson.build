library_sources += files(
  'core.cpp',
  'cross_core.cpp',
  
  'host/float16.cpp',
  'host/memory_calls.cpp',
  'host/platform.cpp',
  'host/process.cpp',
  'host/streams.cpp',
  'host/submit.cpp',
  'kernel_calls.cpp',
  'launch.cpp',
  'pipe_findings.cpp',
  'pipes.cpp',
  'profiling.cpp',
  'scheduler.cpp',
  'thread_pool.cpp',
  'unit_flags.cpp',
)
