project('integration', 'cpp', default_options: 'cpp_std=c++17')

# Each comes from pkg-config if Fractile is installed, or else from subprojects/fractile.
executable('layout_only', 'layout_only.cpp', dependencies: dependency('fractile-layout', fallback: 'fractile'))

fractile = dependency('fractile', required: false)
if fractile.found()
  executable('tile_matmul_test', 'tile_matmul_test.cpp', dependencies: [fractile, dependency('doctest')])
endif
