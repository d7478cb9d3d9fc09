// `Matmul` and REGIST_MATMUL_OBJ. Whether ASCENDC_CUBE_ONLY is defined matters here, and nowhere else.
#pragma once

#include <fractile/matmul/object.hpp>

namespace fractile::detail {

inline void InitMatmuls(MatmulEngine** /*list*/) {}

template <class... More>
void InitMatmuls(MatmulEngine** list, MatmulEngine& first, const TCubeTiling* tiling, More&&... more)
{
    *list = &first;
    first.Init(tiling);
    InitMatmuls(list + 1, more...);
}

// False on a core that is to leave the kernel.
template <class First, class... More>
bool RegisterMatmuls(AscendC::TPipe* /*pipe*/, [[maybe_unused]] const void* workspace, First& first, More&&... more)
{
    constexpr size_t count = sizeof...(more) / 2 + 1;
    static_assert((sizeof...(more) == 0 || sizeof...(more) % 2 == 1) && count <= 4,
                  "REGIST_MATMUL_OBJ: it takes up to four objects, each followed by a pointer to its tiling");
    [[maybe_unused]] MatmulEngine* list[count] = {&first};
    if constexpr (sizeof...(more) != 0) {
        InitMatmuls(list, first, more...);
    }
    if constexpr (First::kDriver == MatmulDriver::VectorCores) {
        return ServeMatmuls(workspace, list, count);
    }
    return true;
}

} // namespace fractile::detail

#ifdef ASCENDC_CUBE_ONLY
#define FRACTILE_MATMUL_CLASS MatmulImpl
#define REGIST_MATMUL_OBJ(...) ::fractile::detail::RegisterMatmuls(__VA_ARGS__)
#else
#define FRACTILE_MATMUL_CLASS MatmulClient
#define REGIST_MATMUL_OBJ(...)                                                                                         \
    do {                                                                                                               \
        if (!::fractile::detail::RegisterMatmuls(__VA_ARGS__)) {                                                       \
            return;                                                                                                    \
        }                                                                                                              \
    } while (false)
#endif

namespace AscendC {

template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
using Matmul = FRACTILE_MATMUL_CLASS<A, B, C, Bias, config, Callbacks, Policy>;

} // namespace AscendC

#undef FRACTILE_MATMUL_CLASS

namespace matmul = AscendC;
