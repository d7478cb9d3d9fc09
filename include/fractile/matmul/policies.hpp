// A policy names the modules of a Matmul object. Each derives from the default and overrides only what differs.
#pragma once

#include <type_traits>

#include <fractile/matmul/modules.hpp>
#include <fractile/tiling/matmul_type.hpp>

namespace AscendC {

enum class PolicyType { MATMUL_DEFAULT, MATMUL_NBUFFER_33, MATMUL_UPPER_TRIANGULAR, MATMUL_LOWER_TRIANGULAR };
enum class McgShfMode { SINGLE_DST_MODE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N };

} // namespace AscendC

namespace AscendC::Impl::Detail {
inline namespace FRACTILE_ARCH_NAMESPACE {

// [default]
template <const auto& config, class Object, class A, class B, class C, class Bias>
struct MatmulPolicy {
    static constexpr PolicyType POLICY_TYPE = PolicyType::MATMUL_DEFAULT;
    static constexpr fractile::PolicyKind kKind = fractile::PolicyKind::Default; // picks among rules T74 to T77

    using L0cT = typename GetMmDstType<typename A::T>::Type;
    using TransT_B =
        std::conditional_t<fractile::kHasScales<B> || sizeof(typename A::T) == sizeof(typename B::T), B, A>;
    using Context = fractile::MatmulContext;
    using UserDefDataType = uint64_t;

    using CopyCubeInA = fractile::CopyCubeIn;
    using CopyCubeInB = fractile::CopyCubeIn;
    using CubeInBufferA = fractile::CubeInBuffer;
    using CubeInBufferB = fractile::CubeInBuffer;
    using CubeOutBuffer = fractile::CubeOutBuffer;
    using CopyCubeOut = fractile::CopyCubeOut;
    using Scheduler = fractile::MatmulScheduler;
    using BatchScheduler = fractile::BatchScheduler;
    using BiasScheduler = fractile::BiasScheduler;
};
// [/default]

template <const auto& config, class Object, class A, class B, class C, class Bias>
struct MatmulWithScalePolicy : MatmulPolicy<config, Object, A, B, C, Bias> {
    static constexpr fractile::PolicyKind kKind = fractile::PolicyKind::WithScale;

    using CopyCubeInScaleA = fractile::CopyCubeIn;
    using CopyCubeInScaleB = fractile::CopyCubeIn;
    using CubeInBufferScaleA = fractile::CubeInBuffer;
    using CubeInBufferScaleB = fractile::CubeInBuffer;
};

template <const auto& config, class Object, class A, class B, class C, class Bias>
struct NBuffer33MatmulPolicy : MatmulPolicy<config, Object, A, B, C, Bias> {
    static constexpr PolicyType POLICY_TYPE = PolicyType::MATMUL_NBUFFER_33;
    static constexpr fractile::PolicyKind kKind = fractile::PolicyKind::NBuffer33;

    using Scheduler = fractile::NBufferScheduler;
    using CubeInBufferA = fractile::TilewiseInBuffer;
};

template <const auto& config, class Object, class A, class B, class C, class Bias>
struct TrianUpperMatmulPolicy : MatmulPolicy<config, Object, A, B, C, Bias> {
    static constexpr PolicyType POLICY_TYPE = PolicyType::MATMUL_UPPER_TRIANGULAR;
    static constexpr fractile::PolicyKind kKind = fractile::PolicyKind::TrianUpper;

    using Scheduler = fractile::UpperTriangleScheduler;
};

template <const auto& config, class Object, class A, class B, class C, class Bias>
struct TrianLowerMatmulPolicy : MatmulPolicy<config, Object, A, B, C, Bias> {
    static constexpr PolicyType POLICY_TYPE = PolicyType::MATMUL_LOWER_TRIANGULAR;
    static constexpr fractile::PolicyKind kKind = fractile::PolicyKind::TrianLower;

    using Scheduler = fractile::LowerTriangleScheduler;
};

template <const auto& config, class Object, class A, class B, class C, class Bias>
struct SplitMMatmulPolicy : MatmulPolicy<config, Object, A, B, C, Bias> {
    static constexpr fractile::PolicyKind kKind = fractile::PolicyKind::SplitM;

    using CopyCubeOut = fractile::SplitRowsOut;
};

template <const auto& config, class Object, class A, class B, class C, class Bias>
struct SplitNMatmulPolicy : MatmulPolicy<config, Object, A, B, C, Bias> {
    static constexpr fractile::PolicyKind kKind = fractile::PolicyKind::SplitN;

    using CopyCubeOut = fractile::SplitColumnsOut;
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC::Impl::Detail

namespace fractile {
namespace detail {

template <class Policy, class = void>
struct ScaleModules {
    static constexpr bool kPresent = false;

    void ListIn(MatmulModules& /*modules*/) {}
};

template <class Policy>
struct ScaleModules<Policy, std::void_t<typename Policy::CopyCubeInScaleA>> {
    static constexpr bool kPresent = true;

    void ListIn(MatmulModules& modules)
    {
        modules.copyIn[static_cast<size_t>(MatmulInput::ScaleA)] = &copyA;
        modules.copyIn[static_cast<size_t>(MatmulInput::ScaleB)] = &copyB;
        modules.inBuffer[static_cast<size_t>(MatmulInput::ScaleA)] = &bufferA;
        modules.inBuffer[static_cast<size_t>(MatmulInput::ScaleB)] = &bufferB;
    }

    typename Policy::CopyCubeInScaleA copyA;
    typename Policy::CopyCubeInScaleB copyB;
    typename Policy::CubeInBufferScaleA bufferA;
    typename Policy::CubeInBufferScaleB bufferB;
};

} // namespace detail

// One of each module that a policy names.
template <class Policy>
class PolicyModules {
    using Scheduler = typename Policy::Scheduler;

public:
    static constexpr bool kCanCopyScheduler =
        std::is_copy_constructible_v<Scheduler> && std::is_copy_assignable_v<Scheduler>;

    MatmulModules List()
    {
        MatmulModules modules = {
            {&copyA_, &copyB_}, {&bufferA_, &bufferB_}, &outBuffer_, &copyOut_, &scheduler_, &batch_, &bias_};
        scales_.ListIn(modules);
        constexpr bool kHasSettings = sizeof(Scheduler) > sizeof(MatmulScheduler);
        if constexpr (kHasSettings && kCanCopyScheduler) {
            modules.copyScheduler = [](const MatmulScheduler& from) -> MatmulScheduler* {
                return new Scheduler(static_cast<const Scheduler&>(from));
            };
            modules.assignScheduler = [](MatmulScheduler& to, const MatmulScheduler& from) {
                static_cast<Scheduler&>(to) = static_cast<const Scheduler&>(from);
            };
        }
        return modules;
    }

    Scheduler& GetScheduler() { return scheduler_; }

private:
    typename Policy::CopyCubeInA copyA_;
    typename Policy::CopyCubeInB copyB_;
    typename Policy::CubeInBufferA bufferA_;
    typename Policy::CubeInBufferB bufferB_;
    typename Policy::CubeOutBuffer outBuffer_;
    typename Policy::CopyCubeOut copyOut_;
    Scheduler scheduler_;
    typename Policy::BatchScheduler batch_;
    typename Policy::BiasScheduler bias_;
    detail::ScaleModules<Policy> scales_;
};

} // namespace fractile
