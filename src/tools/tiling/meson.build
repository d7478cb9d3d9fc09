tool_sources += files(
  'case_reader.cpp',
  'case_writer.cpp',
)
