subdir('simd')
subdir('mmad')

library_sources += files(
  'fixpipe/plain.cpp',
  'lookahead.cpp',
  'moves/bursts.cpp',
  'moves/lines.cpp',
  'moves/plain.cpp',
  'vector/plain.cpp',
)

# Highway includes each of these once more for every instruction set.
separate_library_sources += files('fixpipe/tuned.cpp', 'mmad/mmad.cpp', 'moves/tuned.cpp', 'vector/tuned.cpp')
