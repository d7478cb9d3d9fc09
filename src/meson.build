private_includes = include_directories('.')
fmt_dep = dependency('fmt')
json_dep = dependency('nlohmann_json')
threads_dep = dependency('threads')

# Each folder adds its files to the library that kernels link, or to the tools behind the command.
library_sources = []
library_deps = [fmt_dep, json_dep, threads_dep]
tool_sources = []

subdir('report')
subdir('memory')
subdir('access')
subdir('exec')
subdir('check')
subdir('timing')
subdir('device')
subdir('ops')
subdir('classic')
subdir('tiling')
subdir('matmul')
subdir('layout')
subdir('driver')
subdir('tune')

# Results must not depend on the instruction set, so only an explicit fused multiply-add may fuse.
library_flags = ['-ffp-contract=off', '-fno-omit-frame-pointer', '-fno-semantic-interposition']

libfractile = shared_library('fractile', library_sources,
  include_directories: [public_includes, private_includes],
  cpp_args: library_flags,
  link_args: ['-Wl,-Bsymbolic-functions'],
  dependencies: library_deps,
  # A project's debug build is for its own code; kernels should still run at speed.
  override_options: meson.is_subproject() ? ['optimization=2'] : [],
  install: true)

fractile_dep = declare_dependency(
  include_directories: public_includes,
  compile_args: source_line_flags,
  link_with: libfractile)

tools_dep = declare_dependency(
  include_directories: private_includes,
  link_with: static_library('fractile-tools', tool_sources,
    include_directories: private_includes,
    link_with: tuner_kernels,
    dependencies: [fractile_dep, fmt_dep, json_dep, threads_dep]),
  dependencies: [fractile_dep, fmt_dep, json_dep, threads_dep])

subdir('cli')
