subdir('simd')
subdir('mmad')

library_sources += files(
  'execute.cpp',
  'fixpipe/plain.cpp',
  'moves/bursts.cpp',
  'moves/lines.cpp',
  'moves/plain.cpp',
  'vector/plain.cpp',
)
