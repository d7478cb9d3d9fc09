library_sources += files(
  'control.cpp',
  'copy_out.cpp',
  'cube.cpp',
  'gm_to_l1.cpp',
  'l1_to_l0.cpp',
  'l1_to_tables.cpp',
  'mmad.cpp',
  'relayout.cpp',
  'runs.cpp',
  'transfers.cpp',
  'ub_copies.cpp',
  'narrow_rows.cpp',
)
