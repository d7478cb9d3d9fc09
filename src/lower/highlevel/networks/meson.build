library_sources += files(
  'norm_plans.cpp',
  'norms.cpp',
  'norms_host.cpp',
  'quant_factors.cpp',
  'quantization.cpp',
  'quantization_host.cpp',
  'rows.cpp',
  'softmax.cpp',
  'softmax_host.cpp',
  'softmax_routine.cpp',
  'welford.cpp',
)
