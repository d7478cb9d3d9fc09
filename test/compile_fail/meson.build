# Files of mistakes that must each give one compile error. check.py says how to write them.
compile_fail_files = [
  'algebra', 'c_api', 'classic', 'classic_2201', 'copies', 'copies_2201', 'copy_out', 'cube_2201', 'cube_3002',
  'kernel', 'layouts', 'maths', 'maths_2201', 'matmul', 'mmad', 'networks', 'networks_2201', 'register_math',
  'register_moves', 'registers_2201', 'shaping_2201', 'tensor_api_alone', 'vector', 'vector_2201', 'vector_table',
  'vector_table_2201',
]

no_error_limit = cpp.get_id() == 'clang' ? ['-ferror-limit=0'] : []
foreach name : compile_fail_files
  test('compile-fail-' + name, find_program('check.py'),
    args: [files(name + '.cpp'), cpp.cmd_array(), no_error_limit],
    suite: 'compile',
    timeout: 600)
endforeach
