// What the dialect's macros expand to, and what rewritten source calls.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/runtime/core.hpp>
#include <fractile/runtime/divisor.hpp>
#include <fractile/runtime/launch.hpp>
#include <fractile/runtime/report.hpp>

namespace AscendC {

inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;

} // namespace AscendC

enum KernelMetaType : uint8_t {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
};

namespace fractile::detail {

struct CurrentCoreType {
    operator int32_t() const
    {
        if (!InKernel()) {
            return AscendC::MIX;
        }
        return currentCore->kind == CoreKind::Cube ? AscendC::AIC : AscendC::AIV;
    }
};

constexpr KernelKind KindOfTask(KernelMetaType type)
{
    constexpr KernelKind kinds[] = {KernelKind::Vector,      KernelKind::Cube,         KernelKind::MixVectorOnly,
                                    KernelKind::MixCubeOnly, KernelKind::MixOneVector, KernelKind::MixTwoVectors};
    return kinds[type];
}

template <int Cubes, int Vectors>
constexpr KernelKind KindOfMix()
{
    static_assert((Cubes == 1 && Vectors >= 0 && Vectors <= 2) || (Cubes == 0 && Vectors == 1),
                  "__mix__ takes the cube and vector cores of a block: (1, 2), (1, 1), (1, 0) or (0, 1)");
    if (Cubes == 0) {
        return KernelKind::MixVectorOnly;
    }
    return Vectors == 0 ? KernelKind::MixCubeOnly : Vectors == 1 ? KernelKind::MixOneVector : KernelKind::MixTwoVectors;
}

// kernel<<<config>>>(arguments) becomes Chevrons(config).Submit((kernel(arguments), 0)): one expression, in which
// the configuration is evaluated before the kernel is staged.
class Chevrons {
public:
    explicit Chevrons(int64_t blocks, DynamicUb ub = {}, void* stream = nullptr) : config_(blocks, ub, stream)
    {
        ++openLaunches;
    }
    Chevrons(const Chevrons&) = delete;
    Chevrons& operator=(const Chevrons&) = delete;
    ~Chevrons() { openLaunches = outer_; }

    void Submit(int /*staged*/) const
    {
        openLaunches = 0; // this thread may run a core, whose calls are no part of the launch
        fractile::Submit(config_);
    }

private:
    LaunchConfig config_;
    int outer_ = openLaunches;
};

// Makes a kernel's closure hold every parameter, in order, whichever of them its body uses.
template <class... Parameters>
void Capture(const Parameters&... /*parameters*/)
{
}

// Each kernel notes its architecture as the program starts, so that host code in any file can ask for the chip.
bool NoteKernelFor(uint32_t architecture);
template <class Body>
inline const bool kIsNoted = NoteKernelFor(kTarget.version);

// A kernel that is called with no <<<...>>> runs in place on a core of ICPU_RUN_KF, and is a mistake anywhere else.
void CallKernel(const char* name, const StagedKernel& kernel);

// What a __global__ function does when it is called.
template <class Body, bool kAutoSync = FRACTILE_AUTO_SYNC != 0>
void StageKernel(uint32_t architecture, const char* name, const volatile KernelRecord& record, const Body& body,
                 bool showsStores, bool inBatchMode)
{
    static_cast<void>(&kIsNoted<Body>);
    KernelTraits traits;
    traits.showsStores = showsStores;
    traits.takesAnyFreeCores = !inBatchMode;
    traits.hasAutoSync = kAutoSync;
#ifdef FRACTILE_NO_DCACHE_FLUSH
    traits.flushesDataCache = false;
#endif
    const auto onCore = [body, runOnVectorCore = record.runOnVectorCore] {
        (CurrentCore().kind == CoreKind::Vector ? runOnVectorCore : RunCopy<Body>)(&body);
    };
    using OnCore = std::remove_const_t<decltype(onCore)>;
    if (openLaunches == 0) {
        CallKernel(name, {record.kind, architecture, const_cast<OnCore*>(&onCore), RunCopy<OnCore>, nullptr, traits});
    } else {
        StageOn(architecture, record.kind, onCore, traits);
    }
}

// Initialises the reference that an on-chip array becomes. Its place in the source and the signature of its function
// identify it, since an address would differ between the code for the two kinds of core.
template <class Reference, class Site>
Reference OnChipArray(Space space, const char* name, uint64_t place, const char* signature, Site /*site*/)
{
    using Array = std::remove_reference_t<Reference>;
    static const uint64_t kKey = [=] {
        uint64_t key = place + sizeof(Array);
        for (const char* letter = signature; *letter != 0; ++letter) {
            key = (key ^ static_cast<uint8_t>(*letter)) * 0x100000001B3; // FNV-1a
        }
        return key;
    }();
    return *static_cast<Array*>(ReserveOnChip(space, reinterpret_cast<const void*>(kKey), sizeof(Array), name));
}

// A __ubuf__ pointer made from GetPhyAddr is an offset, as on a device. So `p[i]` becomes `Followed(p)[i]`.
template <class T>
constexpr T* Followed(T* pointer)
{
    if (__builtin_is_constant_evaluated() || reinterpret_cast<uintptr_t>(pointer) > kLargestOffset) {
        return pointer;
    }
    return static_cast<T*>(PointerTo({Space::UB, reinterpret_cast<uintptr_t>(pointer)}));
}

// The rewriter goes by names, and may take an object for a pointer.
template <class T, class = std::enable_if_t<!std::is_pointer_v<std::decay_t<T>>>>
constexpr T&& Followed(T&& other)
{
    return static_cast<T&&>(other);
}

// The first parameter of overloads that differ only in address spaces, which plain C++ types do not carry.
template <int... SpaceOfEachParameter>
struct InSpaces {
};

} // namespace fractile::detail

inline constexpr fractile::detail::CurrentCoreType g_coreType{};

// The rewriter puts one of these in the place of g_coreType.
inline constexpr int32_t fractileCubeCoreType = AscendC::AIC;
inline constexpr int32_t fractileVectorCoreType = AscendC::AIV;
