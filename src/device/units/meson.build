# Only Highway's headers are used.
highway_dep = dependency('libhwy', version: '>=1.0').partial_dependency(compile_args: true, includes: true)
library_deps += highway_dep

library_sources += files(
  'cube/fixpipe/plain.cpp',
  'cube/footprints.cpp',
  'cube/mmad/product.cpp',
  'cube/mmad/reference.cpp',
  'lookahead.cpp',
  'move/bursts.cpp',
  'move/footprints.cpp',
  'move/lines.cpp',
  'move/plain.cpp',
  'move/self_overlap.cpp',
  'move/streaming.cpp',
  'overlap.cpp',
  'range.cpp',
  'simd/instruction_sets.cpp',
  'vector/arrange/common.cpp',
  'vector/arrange/compaction.cpp',
  'vector/arrange/fills.cpp',
  'vector/arrange/gathers.cpp',
  'vector/arrange/offsets.cpp',
  'vector/arrange/plain_kernels.cpp',
  'vector/arrange/reductions.cpp',
  'vector/arrange/sorting.cpp',
  'vector/arrange/transposes.cpp',
  'vector/arrange/tree.cpp',
  'vector/lanes/steps.cpp',
  'vector/registers/distributions.cpp',
  'vector/registers/mask_bits.cpp',
  'vector/routines/evaluation.cpp',
  'vector/routines/step_costs.cpp',
  'vector/routines/step_taints.cpp',
  'vector/routines/walk.cpp',
  'vector/shapes/comparison.cpp',
  'vector/shapes/elementwise.cpp',
  'vector/shapes/extra_operands.cpp',
  'vector/shapes/lane_overlap.cpp',
  'vector/shapes/lane_taints.cpp',
  'vector/shapes/selection.cpp',
  'vector/shapes/walk.cpp',
  'cube/mmad/sparse.cpp',
)

# Highway includes each of these once more for every instruction set.
separate_library_sources += files(
  'cube/fixpipe/tuned.cpp',
  'cube/mmad/mmad.cpp',
  'move/tuned.cpp',
  'vector/arrange/tuned_kernels.cpp',
  'vector/lanes/lanes.cpp',
)
