library_sources += files('relayout.cpp')
tool_sources += files('calculator.cpp', 'frame.cpp', 'picture.cpp', 'svg.cpp', 'terminal.cpp')
