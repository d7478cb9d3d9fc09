test('folders', find_program('folders.py'))
