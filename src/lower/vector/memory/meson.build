library_sources += files(
  'binding.cpp',
  'comparisons.cpp',
  'conversions.cpp',
  'elementwise.cpp',
  'fills.cpp',
  'gathers.cpp',
  'lowering.cpp',
  'reductions.cpp',
  'results.cpp',
  'sorting.cpp',
  'transposes.cpp',
)
