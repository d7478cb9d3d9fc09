library_sources += files(
  'device.cpp',
  'environment.cpp',
  'float16.cpp',
  'memory_calls.cpp',
  'platform.cpp',
  'program.cpp',
  'record.cpp',
  'streams.cpp',
  'submit.cpp',
)
