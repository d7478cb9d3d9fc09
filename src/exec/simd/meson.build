# Only Highway's headers are used.
highway_dep = dependency('libhwy', version: '>=1.0').partial_dependency(compile_args: true, includes: true)
library_deps += highway_dep
library_sources += files('instruction_sets.cpp')
