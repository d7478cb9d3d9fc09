project('integration', 'cpp', default_options: 'cpp_std=c++17')

# From pkg-config if Fractile is installed, or else from subprojects/fractile.
fractile = dependency('fractile')

executable('tile_matmul_test', 'tile_matmul_test.cpp', dependencies: [fractile, dependency('doctest')])
executable('layout_only', 'layout_only.cpp', dependencies: dependency('fractile-layout'))
