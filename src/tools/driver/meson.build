rewriter_sources = files(
  'rewrite/address_spaces.cpp',
  'rewrite/core_type.cpp',
  'rewrite/definitions.cpp',
  'rewrite/dereferences.cpp',
  'rewrite/editor.cpp',
  'rewrite/host_functions.cpp',
  'rewrite/kernel_symbols.cpp',
  'rewrite/kernels.cpp',
  'rewrite/launches.cpp',
  'rewrite/markers.cpp',
  'rewrite/memory.cpp',
  'rewrite/operands.cpp',
  'rewrite/out_of_scope.cpp',
  'rewrite/overloads.cpp',
  'rewrite/preamble.cpp',
  'rewrite/raw_accesses.cpp',
  'rewrite/raw_uses.cpp',
  'rewrite/rewrite.cpp',
  'rewrite/space_overloads.cpp',
  'rewrite/syntax.cpp',
  'rewrite/tokens.cpp',
  'rewrite/unnamed.cpp',
  'rewrite/vector_functions.cpp',
  'rewrite/words.cpp')

tool_sources += rewriter_sources + files(
  'arguments.cpp',
  'build.cpp',
  'cache.cpp',
  'command_line.cpp',
  'compile_command.cpp',
  'compile_halves.cpp',
  'compiler.cpp',
  'files.cpp',
  'inputs.cpp',
  'installation.cpp',
  'launcher.cpp',
  'objects/earlier_kernels.cpp',
  'objects/halves.cpp',
  'objects/kernel_records.cpp',
  'objects/object_file.cpp',
  'portable/check.cpp',
  'portable/device_code.cpp',
  'portable/extensions.cpp',
  'portable/outline.cpp',
  'process.cpp',
  'reuse.cpp',
  'tiling_header.cpp',
  'unit.cpp')
# A cross build makes the library alone.
driver_deps = [
  dependency('libxxhash', required: not meson.is_cross_build()),
  dependency('boost', modules: ['filesystem'], required: not meson.is_cross_build()),
]

configure_file(input: 'configuration.hpp.in', output: 'configuration.hpp', configuration: {
  'bindir': get_option('prefix') / get_option('bindir'),
  'library': get_option('prefix') / get_option('libdir') / 'libfractile.so.@0@'.format(abi_version),
  'includedir': get_option('prefix') / get_option('includedir'),
  'datadir': get_option('prefix') / get_option('datadir') / 'fractile',
  'vendor_libraries': ' '.join(import('fs').read(meson.project_source_root() / 'packaging/cmake/asc/libraries.txt').split()),
  'source_line_flags': ' '.join(portable_source_line_flags),
  'gnu_source_line_flags': ' '.join(gnu_source_line_flags),
})

# Tells a command that is not installed where its headers are.
configure_file(output: 'source-root', command: ['printf', '%s', meson.project_source_root()], capture: true)
