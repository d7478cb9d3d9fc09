# Whole programs, as name: {'words': what follows `fractile run`, 'env': {...}, 'has_functions': true if it has vector
# functions}. test/device/mutation runs them too.
programs = {}

# A sanitizer's runtime must come from the compiler that built the library.
has_clang = get_option('b_sanitize') == 'none' and find_program('clang++', required: false).found()
foreach name : ['dialect', 'division', 'habits', 'raw_pointers', 'core_kinds']
  words = ['test/tools/driver/programs' / name + '.asc']
  programs += {name: {'words': words}}
  if has_clang
    programs += {name + '-clang': {'words': words, 'env': {'CXX': 'clang++'}}}
  endif
endforeach

# Unoptimised, every inline function is a symbol that the linker could take from the wrong kind of core.
words = ['test/tools/driver/programs/core_kinds.asc', '-O0']
programs += {'core_kinds-O0': {'words': words}}
if has_clang
  programs += {'core_kinds-O0-clang': {'words': words, 'env': {'CXX': 'clang++'}}}
endif

programs += {'fast-math': {'words': ['test/host/fast_math.asc', '-O', 'fast']}}
programs += {'matmul': {'words': ['examples/matmul.asc']}}
programs += {'matmul-2201': {'words': ['examples/matmul.asc', '--arch', '2201']}}
programs += {'grouped-matmul': {'words': ['examples/grouped_matmul.asc', '--arch', '2201']}}
programs += {'matmul-mx': {'words': ['examples/matmul_mx.asc']}}
foreach example : ['quantised_matmul', 'batched_matmul', 'convolution']
  programs += {example: {'words': ['examples' / example + '.asc']}}
endforeach
programs += {'local-tile': {'words': ['test/algebra/local_tile.asc']}}
foreach step : ['4_first_kernel', '5_tile_ranges', '6_double_buffer', '7_stages', '8_fused_kernel']
  programs += {'tutorial-' + step: {'words': ['examples/tutorial' / step + '.asc']}}
endforeach
foreach name : ['object', 'banded', 'static']
  programs += {'matmul-' + name: {'words': ['examples/matmul_@0@.asc'.format(name)]}}
endforeach
programs += {'matmul-cube-only': {'words': ['test/data/kernels/matmul_cube_only.asc']}}
programs += {'matmul-mixed': {'words': ['test/data/kernels/matmul_mixed.asc']}}
programs += {'matmul-habits': {'words': ['test/lower/matmul/habits.asc']}}
programs += {'classic-queues-3510': {'words': ['test/data/kernels/classic_queues.asc']}}
programs += {'classic-queues-2201': {'words': ['test/data/kernels/classic_queues.asc', '--arch', '2201']}}
programs += {'classic-matmul-3510': {'words': ['examples/classic_matmul.asc']}}
programs += {'classic-matmul-2201': {'words': ['examples/classic_matmul.asc', '--arch', '2201']}}
programs += {'split-k': {'words': ['examples/split_k.asc']}}
programs += {'flash-attention': {'words': ['examples/flash_attention.asc']}}
programs += {'rms-norm': {'words': ['examples/rms_norm.asc'], 'has_functions': true}}
programs += {'split-k-mix': {'words': ['test/data/kernels/split_k_mix.asc']}}
programs += {'names': {'words': ['test/lower/vector/names.asc']}}
programs += {'vector-functions': {'words': ['test/lower/vector/registers/functions.asc'], 'has_functions': true}}
programs += {'softmax-registers': {'words': ['examples/softmax_registers.asc'], 'has_functions': true}}
programs += {'high-level': {'words': ['examples/high_level.asc', '--arch', '2201']}}
programs += {'c-api': {'words': ['examples/c_api.asc', '--arch', '2201']}}
programs += {'built-ins': {'words': ['test/lower/c_api/built_ins.asc'], 'has_functions': true}}
programs += {'custom-atom': {'words': ['examples/custom_atom.asc']}}
programs += {'names-with-matmul': {'words': ['test/lower/vector/names.asc', '-DWITH_MATMUL']}}
programs += {'first-kernel': {'words': ['examples/first_kernel.asc']}}
programs += {'debugging': {'words': ['examples/debugging.asc', '--trap-nan']}}
programs += {'faults': {'words': ['examples/faults.asc']}}
foreach kernel : ['arrays_mutex', 'offsets_flags', 'mx_custom_atoms']
  programs += {kernel: {'words': ['test/data/kernels' / kernel + '.asc']}}
endforeach
foreach kernel, arch : {'masked_repeats': '2201', 'row_softmax_by_hand': '2201', 'compare_select_gather': '3510'}
  programs += {kernel: {'words': ['test/data/kernels' / kernel + '.asc', '--arch', arch]}}
endforeach

# A cached program is found only from the same folder, so every test that runs one works here.
program_folder = meson.current_build_dir() / 'work'
run_command('mkdir', '-p', program_folder, check: true)
run_command('ln', '-sf', meson.project_source_root() / 'examples', meson.project_source_root() / 'test', program_folder,
  check: true)

foreach name, program : programs
  test('program-' + name, find_program('run.sh'),
    args: [fractile_exe] + program['words'],
    env: program_env + {'PROGRAM_FOLDER': program_folder} + program.get('env', {}),
    suite: 'programs',
    timeout: 600)
endforeach

# The host's own accesses are found through SIGSEGV, which a sanitizer takes for itself.
left_out = get_option('b_sanitize') == 'none' ? [] : ['pinned_copy_read_before_synchronise.asc']
foreach folder : ['checker', 'library', 'manual', 'scaling']
  test('cases-' + folder, find_program('expect.py'),
    args: [fractile_exe, meson.project_source_root() / 'test/data/cases' / folder, left_out],
    env: program_env,
    suite: 'programs',
    priority: 1,
    timeout: 900)
endforeach
