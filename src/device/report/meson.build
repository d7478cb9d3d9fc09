library_sources += files('addr2line.cpp', 'child_process.cpp', 'drafts.cpp', 'format.cpp', 'kinds.cpp',
  'output_file.cpp', 'publish.cpp', 'running_test.cpp', 'sarif.cpp', 'site.cpp', 'source_lines.cpp', 'source_paths.cpp',
  'suppression_syntax.cpp', 'suppressions.cpp', 'xml.cpp')

configure_file(output: 'version.hpp', configuration: {'FRACTILE_RELEASE': '"@0@"'.format(meson.project_version())})

# libbacktrace comes with g++, in a folder that other compilers do not search.
gxx_includes = run_command(find_program('g++', native: true), '-print-file-name=include', check: true).stdout().strip()
library_deps += declare_dependency(
  compile_args: cpp.get_id() == 'gcc' ? [] : ['-idirafter', gxx_includes],
  link_args: ['-lbacktrace'],
  dependencies: cpp.find_library('dl', required: false))
