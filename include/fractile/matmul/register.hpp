// `Matmul` and REGIST_MATMUL_OBJ. Whether ASCENDC_CUBE_ONLY is defined matters here, and nowhere else.
#pragma once

#include <fractile/matmul/object.hpp>

namespace fractile::detail {

inline bool RegisterMatmuls(AscendC::TPipe* /*pipe*/, const void* /*workspace*/, MatmulEngine& lone)
{
    return lone.Register();
}

template <class... More>
bool RegisterMatmuls(AscendC::TPipe* pipe, const void* workspace, MatmulEngine& first, const TCubeTiling* tiling,
                     More&&... more)
{
    static_assert(sizeof...(more) % 2 == 0 && sizeof...(more) <= 6,
                  "REGIST_MATMUL_OBJ: it takes up to four objects, each followed by a pointer to its tiling");
    const bool stays = first.Register();
    first.Init(tiling, pipe);
    if constexpr (sizeof...(more) >= 2) {
        return RegisterMatmuls(pipe, workspace, more...) && stays;
    }
    return stays;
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
