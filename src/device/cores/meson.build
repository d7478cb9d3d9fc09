library_sources += files(
  'core.cpp',
  'cross_core.cpp',
  'host/float16.cpp',
  'host/memory_calls.cpp',
  'host/platform.cpp',
  'host/process.cpp',
  'host/streams.cpp',
  'host/submit.cpp',
  'launch.cpp',
  'pipe_findings.cpp',
  'pipes.cpp',
  'scheduler.cpp',
  'thread_pool.cpp',
  'unit_flags.cpp',
)

# gdb needs the type of the current core, however the rest is built.
current_core = static_library('current-core', 'current_core.cpp',
  include_directories: public_includes,
  override_options: ['debug=true'])

# test/mutation replaces functions of these at link time.
separate_library_sources += files('kernel_calls.cpp', 'profiling.cpp')
