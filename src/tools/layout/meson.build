tool_sources += files(
  'banks.cpp',
  'calculator.cpp',
  'frame.cpp',
  'picture.cpp',
  'svg.cpp',
  'terminal.cpp',
)
