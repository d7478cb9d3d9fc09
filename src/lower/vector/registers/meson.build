library_sources += files(
  'aligned_moves.cpp',
  'indexed_moves.cpp',
  'mask_calls.cpp',
  'move_operands.cpp',
  'unaligned_moves.cpp',
)
