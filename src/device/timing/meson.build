library_sources += files(
  'chrome_trace.cpp',
  'costs.cpp',
  'estimate.cpp',
  'memory_system.cpp',
  'profile.cpp',
  'recording.cpp',
  'replay.cpp',
  'timeline.cpp',
  'timeline_picture.cpp',
)
