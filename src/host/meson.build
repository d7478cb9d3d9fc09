library_sources += files(
  'allocations.cpp',
  'arguments.cpp',
  'binaries.cpp',
  'call.cpp',
  'compilation.cpp',
  'copies.cpp',
  'data_types.cpp',
  'device.cpp',
  'environment.cpp',
  'events.cpp',
  'host.cpp',
  'launch_calls.cpp',
  'log.cpp',
  'pinned_copies.cpp',
  'platform.cpp',
  'program.cpp',
  'queries.cpp',
  'record.cpp',
  'set_up.cpp',
  'streams.cpp',
  'submit.cpp',
  'unwritten_copies.cpp',
)

configure_file(input: 'configuration.hpp.in', output: 'configuration.hpp', configuration: {
  'bindir': get_option('prefix') / get_option('bindir'),
  'libdir': get_option('prefix') / get_option('libdir'),
})
