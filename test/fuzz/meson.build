# These link only in the build that `run` sets up. Instrumenting is slow, so each takes no more than it needs.
fuzz_targets = {
  'rewriter': declare_dependency(sources: rewriter_sources, include_directories: public_includes, dependencies: fmt_dep),
  'layout': declare_dependency(include_directories: public_includes),
  'tiling': [tools_dep, fractile_dep],
  'instructions': fractile_dep,
}

foreach name, needs : fuzz_targets
  executable('fuzz-' + name, name + '.cpp',
    include_directories: [include_directories('..'), private_includes],
    dependencies: needs,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false)
endforeach

# found/TARGET holds the inputs that once failed. A sanitizer's build checks them most closely.
foreach name : ['instructions', 'rewriter']
  test('fuzz-found-' + name,
    executable('replay-' + name, name + '.cpp', 'replay.cpp',
      include_directories: [include_directories('..'), private_includes],
      dependencies: [tools_dep, fractile_dep],
      override_options: test_options,
      build_by_default: false),
    args: meson.current_source_dir() / 'found' / name)
endforeach
