// `Matmul` and REGIST_MATMUL_OBJ. Whether ASCENDC_CUBE_ONLY is defined matters here, and nowhere else.
#pragma once

#include <fractile/matmul/object.hpp>

namespace fractile::detail {

inline void InitMatmuls(MatmulEngine** /*list*/) {}

// A `Tiling` points to a TCubeTiling, perhaps as void.
template <class Tiling, class... More>
void InitMatmuls(MatmulEngine** list, MatmulEngine& first, Tiling tiling, More&&... more)
{
    *list = &first;
    first.Init(static_cast<const TCubeTiling*>(tiling));
    InitMatmuls(list + 1, more...);
}

// Whether an object has these kCommonOptions. It is true of the tilings between the objects.
template <class Argument, int options, class = void>
inline constexpr bool kAgreesOn = true;
template <class Object, int options>
inline constexpr bool kAgreesOn<Object, options, std::void_t<decltype(Object::kCommonOptions)>> =
    Object::kCommonOptions == options;

// False on a core that is to leave the kernel.
template <class First, class... More>
bool RegisterMatmuls(AscendC::TPipe* /*pipe*/, [[maybe_unused]] const void* workspace, First& first, More&&... more)
{
    constexpr size_t count = sizeof...(more) / 2 + 1;
    static_assert((sizeof...(more) == 0 || sizeof...(more) % 2 == 1) && count <= 4,
                  "REGIST_MATMUL_OBJ: it takes up to four objects, each followed by a pointer to its tiling");
    static_assert((kAgreesOn<std::decay_t<More>, First::kCommonOptions> && ...),
                  "REGIST_MATMUL_OBJ: all objects must agree on isA2B2Shared, isCO1Shared and enableMixDualMaster, and "
                  "on whether both inputs are ibShare");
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
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ

// For a template of the kernel's that passes a policy on.
#define MATMUL_POLICY_DEFAULT_OF(DEFAULT)                                                                              \
    template <const auto&, class...>                                                                                   \
    class MATMUL_POLICY = ::AscendC::Impl::Detail::DEFAULT

namespace AscendC {

template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
using Matmul = FRACTILE_MATMUL_CLASS<A, B, C, Bias, config, Callbacks, Policy>;

} // namespace AscendC

#undef FRACTILE_MATMUL_CLASS

namespace matmul = AscendC;
