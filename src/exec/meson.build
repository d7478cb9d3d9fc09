subdir('simd')
subdir('mmad')
