library_sources += files(
  'activations.cpp',
  'arithmetic.cpp',
  'elementwise.cpp',
  'exponentials.cpp',
  'logic.cpp',
  'sequences.cpp',
  'sizes.cpp',
  'special.cpp',
  'trigonometry.cpp',
)
