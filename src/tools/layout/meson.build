tool_sources += files(
  'calculator.cpp',
  'frame.cpp',
  'picture.cpp',
  'svg.cpp',
  'terminal.cpp',
)
