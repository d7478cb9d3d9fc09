library_sources += files('describe.cpp', 'host_planner.cpp', 'planner.cpp')
tool_sources += files('case_reader.cpp', 'case_writer.cpp', 'json_tree.cpp')
