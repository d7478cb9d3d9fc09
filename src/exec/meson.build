subdir('simd')
subdir('mmad')

library_sources += files(
  'fixpipe/plain.cpp',
  'fixpipe/tuned.cpp',
  'lookahead.cpp',
  'moves/bursts.cpp',
  'moves/lines.cpp',
  'moves/plain.cpp',
  'moves/tuned.cpp',
  'vector/plain.cpp',
  'vector/tuned.cpp',
)
