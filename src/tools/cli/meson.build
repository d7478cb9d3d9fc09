command_sources = files('command.cpp', 'commands.cpp')
command_sources += files('run.cpp', 'compile.cpp')
command_sources += files('layout.cpp')
command_sources += files('tiling.cpp')
command_sources += files('tune.cpp')

# Parsing a command line takes no time to speak of, but optimising CLI11 does.
command_parser = static_library('fractile-main', 'main.cpp',
  cpp_args: '-DFRACTILE_VERSION="@0@"'.format(meson.project_version()),
  include_directories: private_includes,
  dependencies: dependency('CLI11'),
  override_options: ['optimization=0'])

fractile_exe = executable('fractile', command_sources,
  link_whole: command_parser,
  dependencies: tools_dep,
  override_options: in_batches,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
  install: true)

# The README gives the command's place in a build folder. Whatever is there may be an older command, so it goes.
if not meson.is_subproject()
  run_command('sh', '-c', 'rm -rf "$0" && ln -s tools/cli "$0"', meson.project_build_root() / 'src/cli', check: true)
endif
