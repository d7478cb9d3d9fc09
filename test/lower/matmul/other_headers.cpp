// Only the Matmul header may declare the object, so that other programs pay nothing for it and keep its names.
#include "acl/acl.h"
#include "kernel_basic_intf.h"
#include "kernel_operator.h"
#include "kernel_tiling/kernel_tiling.h"
#include "tensor_api/tensor.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tiling_api.h"

#if defined(REGIST_MATMUL_OBJ) || defined(FRACTILE_TILING_RULES) || defined(FRACTILE_MATMUL_INPUTS)
#error "a header other than the Matmul header brings in the Matmul object or its rules"
#endif

// Each of these would clash with a declaration of the Matmul header.
namespace matmul {
}
namespace fractile {
enum MatmulContext {};
} // namespace fractile
enum MatmulConfig {};
