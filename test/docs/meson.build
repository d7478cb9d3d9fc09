test('docs', find_program('snippets.py'), args: [fractile_exe], env: program_env, suite: 'repeat', timeout: 1200)
test('docs-checker', find_program('snippets_test.py'), env: {'PYTHONDONTWRITEBYTECODE': '1'})
