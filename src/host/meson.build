library_sources += files(
  'float16.cpp',
  'memory_calls.cpp',
  'platform.cpp',
  'process.cpp',
  'streams.cpp',
  'submit.cpp',
)
