unit_tests += {'timing': {'sources': files('model.cpp', 'reports.cpp'), 'dependencies': json_dep}}

published_runs = files('fit/pipeline.cpp', 'fit/published_runs.cpp')
unit_tests += {'timing-accuracy': {'sources': [files('accuracy.cpp'), published_runs], 'dependencies': tools_dep, 'suite': 'repeat'}}
executable('fit-timing', 'fit/fit.cpp', published_runs,
  dependencies: [test_dep.partial_dependency(compile_args: true, includes: true), tools_dep, fractile_dep,
    dependency('eigen3', include_type: 'system')],
  build_by_default: false)
