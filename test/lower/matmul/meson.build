unit_tests += {
  'matmul': {
    'sources': files('mistakes_test.cpp', 'mixed_test.cpp', 'object_test.cpp', 'other_headers.cpp', 'products_test.cpp',
      'server_test.cpp', 'buffers_test.cpp'),
  },
  'matmul-2201': {
    'sources': files('mixed_test.cpp', 'object_test.cpp', 'server_test.cpp', 'buffers_test.cpp'),
    'cpp_args': ['-D__NPU_ARCH__=2201'],
  },
}
