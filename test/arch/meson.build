arch_test_flags = ['-std=c++17', '-fsyntax-only',
  '-I' + meson.project_source_root() / 'include', '-I' + meson.project_source_root() / 'test']
foreach version : ['none', '1001', '2002', '2201', '3002', '3003', '3101', '3102', '3113', '3510', '5102']
  target_flags = version == 'none' ? [] : ['-D__NPU_ARCH__=' + version]
  test('arch-' + version, find_program('env'),
    args: [cpp.cmd_array(), arch_test_flags, target_flags, files('static_test.cpp', '../layout/static_test.cpp')],
    suite: 'compile',
    timeout: 600)
endforeach
