library_sources += files(
  'binding.cpp',
  'comparisons.cpp',
  'conversions.cpp',
  'elementwise.cpp',
  'lowering.cpp',
  'simple_reductions.cpp',
)
