test('folders', find_program('folders.py'))
test('exports', find_program('exports.py'), args: libfractile)
