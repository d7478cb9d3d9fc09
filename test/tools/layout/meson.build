test('layout-pictures', find_program('pictures_test.py'), args: fractile_exe, suite: 'repeat', timeout: 600)
