project('fractile', 'cpp',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: [
    'cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=2', 'libdir=lib', 'pkgconfig.relocatable=true'])

meson.override_dependency('fractile-layout', declare_dependency(include_directories: 'include'))
if meson.is_subproject() and get_option('layout_only')
  subdir_done()
endif

cpp = meson.get_compiler('cpp')

# A finding names the user's line by walking frame pointers, so each call needs a frame and a return address of its own.
portable_source_line_flags = ['-g1', '-fno-omit-frame-pointer', '-fno-optimize-sibling-calls']
# libbacktrace loses an inlined call if the scheduler puts a one-byte instruction of another call into it.
gnu_source_line_flags = ['-fno-crossjumping', '-fno-tree-tail-merge', '-fno-ipa-icf', '-fno-schedule-insns2']
source_line_flags = portable_source_line_flags + cpp.get_supported_arguments(gnu_source_line_flags)

public_includes = include_directories('include', 'include/ascend')

subdir('src')
subdir('packaging')
if get_option('tests').allowed() and not meson.is_subproject()
  subdir('test')
endif

install_subdir('include/fractile', install_dir: get_option('includedir'))
install_subdir('include/ascend', install_dir: get_option('includedir'))
