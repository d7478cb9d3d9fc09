// The Matmul object: C = A x B + bias. It checks what types can tell, and leaves the rest to the engine.
#pragma once

#include <type_traits>

#include <fractile/matmul/engine.hpp>
#include <fractile/matmul/policies.hpp>
#include <fractile/matmul/static_check.hpp>
#include <fractile/tiling/static_tiling.hpp>

struct MatrixOffset {
    int32_t offset, row, col, height, width;
};

namespace AscendC {

using ::MatmulConfig;

// Functions that replace the copy of a tile out of L0C, of A into L1 and of B into L1.
template <fractile::CopyOutCallback copyOut = nullptr, fractile::CopyInCallback copyA = nullptr,
          fractile::CopyInCallback copyB = nullptr>
struct MatmulCallBackFunc {
    static constexpr fractile::MatmulCallbacks kCallbacks = {copyOut, copyA, copyB};
};

} // namespace AscendC

namespace fractile {
namespace detail {

// Whether `Tensor` is a classic tensor of `Element`.
template <class Tensor, class Element>
inline constexpr bool kIsTensorOf =
    std::is_same_v<Tensor, AscendC::GlobalTensor<Element>> || std::is_same_v<Tensor, AscendC::LocalTensor<Element>>;

template <class Value>
uint64_t BitsAsWord(const Value& value)
{
    uint64_t word = 0;
    __builtin_memcpy(&word, &value, sizeof value);
    return word;
}

template <class Operand>
constexpr bool HasIndicesInGm()
{
    if constexpr (kIsSparse<Operand>) {
        return Operand::indexPosition == AscendC::TPosition::GM;
    }
    return true;
}

constexpr bool HasSupportedFormat(const OperandType& input, bool isA)
{
    const bool row = (isA && input.format == CubeFormat::VECTOR) || input.format == CubeFormat::SCALAR;
    const bool matrix = input.format == CubeFormat::ND || input.format == CubeFormat::ND_ALIGN;
    if (input.InL1()) {
        return input.format == CubeFormat::NZ || row;
    }
    return input.format == CubeFormat::NZ || matrix || row ||
           (input.format == CubeFormat::COLUMN_MAJOR && input.InGm());
}

} // namespace detail

inline namespace FRACTILE_ARCH_NAMESPACE {

template <class A, class B, class C, class Bias, const auto& config, PolicyKind policy>
inline constexpr TilingCase kDeclaredProduct = DescribeProduct<A, B, C, Bias>(kTarget.version, config, policy);

// The calls that MatmulImpl and MatmulClient share: all but IterateBatch, whose arguments differ between the two.
template <class Policy, class A, class B, class C, class Bias, const auto& config, class Callbacks>
class MatmulObject : public MatmulEngine {
    using Modules = PolicyModules<Policy>;

    static constexpr const TilingCase& kDeclared = kDeclaredProduct<A, B, C, Bias, config, Policy::kKind>;

    static_assert(!kTarget.RunsKernels() || SupportsInputs(kDeclared), "Matmul: " FRACTILE_MATMUL_INPUTS);
    static_assert(!SupportsInputs(kDeclared) || SupportsOutput(kDeclared), "Matmul: " FRACTILE_MATMUL_OUTPUTS);
    static_assert(detail::HasSupportedFormat(kDeclared.a, true) && detail::HasSupportedFormat(kDeclared.b, false),
                  "Matmul: an input must be ND or NZ; in L1 only NZ, in GM also COLUMN_MAJOR, and A also VECTOR");
    static_assert(EnumSet<CubeFormat>{CubeFormat::ND, CubeFormat::ND_ALIGN, CubeFormat::NZ, CubeFormat::COLUMN_MAJOR}
                      .Has(C::format),
                  "Matmul: C must be ND, ND_ALIGN, NZ or COLUMN_MAJOR");
    static_assert(A::layout == B::layout, "Matmul: A and B must have the same LayoutMode");
    static_assert(!kDeclared.Scaled() || detail::ScaleModules<Policy>::kPresent,
                  "Matmul: inputs with scales need MatmulWithScalePolicy, or a policy that derives from it");
    static_assert(Policy::kKind != PolicyKind::SplitN || C::format != CubeFormat::NZ,
                  "Matmul: SplitNMatmulPolicy needs an ND C, not NZ");
    static_assert(!kIsSparse<A> && detail::HasIndicesInGm<B>(),
                  "Matmul: only B can be a SparseMatmulType, and its indices must be in GM");

public:
    using AType = A;
    using BType = B;
    using CType = C;
    using BiasType = Bias;
    using CallBack = Callbacks;

    // The options that divide the cube core's buffers, on which all objects of a kernel must agree.
    static constexpr int kCommonOptions =
        (kDeclared.config.isA2B2Shared ? 1 : 0) + (kDeclared.config.isCO1Shared ? 2 : 0) +
        (kDeclared.config.enableMixDualMaster ? 4 : 0) + (A::ibShare && B::ibShare ? 8 : 0);

    // The policy's own, for a scheduler that has settings.
    typename Policy::Scheduler& GetScheduler() { return modules_->GetScheduler(); }

    template <class Tensor, class = decltype(&Tensor::Untyped)>
    void SetTensorA(const Tensor& a, bool transposed = false)
    {
        static_assert(detail::kIsTensorOf<Tensor, typename A::T>, "SetTensorA: the tensor must have A's element type");
        Bind(MatmulInput::A, a.Untyped(), transposed);
    }

    template <class Tensor, class = decltype(&Tensor::Untyped)>
    void SetTensorB(const Tensor& b, bool transposed = false)
    {
        static_assert(detail::kIsTensorOf<Tensor, typename B::T>, "SetTensorB: the tensor must have B's element type");
        Bind(MatmulInput::B, b.Untyped(), transposed);
    }

    // Every element has this value.
    void SetTensorA(typename A::T value) { BindScalar(MatmulInput::A, detail::BitsAsWord(value)); }
    void SetTensorB(typename B::T value) { BindScalar(MatmulInput::B, detail::BitsAsWord(value)); }

    void SetSparseIndex(const AscendC::GlobalTensor<uint8_t>& indices) { BindIndices(indices.Untyped()); }

    template <class Tensor>
    void SetTensorScaleA(const Tensor& scales, bool transposed = false)
    {
        BindScales(MatmulInput::ScaleA, scales, transposed);
    }

    template <class Tensor>
    void SetTensorScaleB(const Tensor& scales, bool transposed = true)
    {
        BindScales(MatmulInput::ScaleB, scales, transposed);
    }

    template <class Tensor>
    void SetBias(const Tensor& bias)
    {
        static_assert(detail::kIsTensorOf<Tensor, typename Bias::T>,
                      "SetBias: the tensor must have the element type of the fourth template argument of Matmul");
        BindBias(bias.Untyped());
    }

    template <class Tensor>
    void SetQuantVector(const Tensor& words)
    {
        static_assert(detail::kIsTensorOf<Tensor, uint64_t>, "SetQuantVector: the tensor must be of uint64_t");
        BindQuantVector(words.Untyped());
    }

    void SetAntiQuantScalar(typename A::T /*offset*/, typename A::T /*scale*/)
    {
        Refuse("SetAntiQuantScalar", kNoAntiQuant);
    }

    void SetAntiQuantVector(const AscendC::LocalTensor<typename A::T>& /*offsets*/,
                            const AscendC::LocalTensor<typename A::T>& /*scales*/)
    {
        Refuse("SetAntiQuantVector", kNoAntiQuant);
    }

    using MatmulEngine::SetSelfDefineData;

    // A callback gets the bytes of the struct as its last argument.
    template <class Struct, std::enable_if_t<!std::is_convertible_v<Struct, uint64_t>, int> = 0>
    void SetSelfDefineData(const Struct& data)
    {
        if constexpr (kTarget.Has(Quirk::MatmulOnChip) && sizeof data <= sizeof(uint64_t)) {
            SetSelfDefineData(detail::BitsAsWord(data));
        } else {
            Refuse("SetSelfDefineData",
                   "a struct needs 3510, and must fit a callback's 8 bytes; pass its address in GM as a uint64_t");
        }
    }

    template <class Element>
    void SetWorkspace(const AscendC::GlobalTensor<Element>& workspace)
    {
        BindWorkspace(workspace.Untyped(), 0);
    }

    template <class Element>
    void SetWorkspace(const Element* workspace, int64_t count)
    {
        BindWorkspace(classic::BytesAt(AscendC::TPosition::GM, reinterpret_cast<uintptr_t>(workspace), 0), count);
    }

    // A device converts formats in this buffer. Here the copies do that, so it stays untouched.
    template <class Element>
    void SetLocalWorkspace(const AscendC::LocalTensor<Element>& /*scratch*/)
    {
        if constexpr (kDeclared.config.enableMixDualMaster) {
            Refuse("SetLocalWorkspace", "with enableMixDualMaster no operand is in UB; leave the call out");
        }
    }

    template <bool sync = true>
    bool Iterate(bool enPartialSum = false)
    {
        static_assert(Policy::kKind != PolicyKind::NBuffer33,
                      "Iterate: NBuffer33MatmulPolicy yields no single tiles; call IterateAll");
        return ComputeTile(enPartialSum, sync);
    }

    // With C in CO1: the next tile goes to the start of `sums`, as NZ.
    template <bool sync = true, class Sum>
    bool Iterate(bool enPartialSum, const AscendC::LocalTensor<Sum>& sums)
    {
        static_assert(std::is_same_v<Sum, typename Policy::L0cT>,
                      "Iterate: the tensor must be of float, or of int32_t for integer inputs");
        return ComputeTileInto(enPartialSum, sums.Untyped());
    }

    template <bool sync = true, bool doPad = false, class Tensor, class = decltype(&Tensor::Untyped)>
    void GetTensorC(const Tensor& c, uint8_t enAtomic = 0, bool enSequentialWrite = false, uint32_t height = 0,
                    uint32_t width = 0, uint32_t srcGap = 0, uint32_t dstGap = 0)
    {
        if (doPad || (height | width | srcGap | dstGap) != 0) {
            Refuse("GetTensorC", "doPad, height, width, srcGap and dstGap are being withdrawn; leave them out");
        }
        StoreTile({OutputView(c), enAtomic, enSequentialWrite}, sync);
    }

    template <bool sync = true>
    void GetTensorC(const AscendC::GlobalTensor<typename C::T>& gm, const AscendC::LocalTensor<typename C::T>& ub,
                    uint8_t enAtomic = 0, bool enSequentialWrite = false)
    {
        const classic::View packed = ub.Untyped();
        StoreTile({gm.Untyped(), enAtomic, enSequentialWrite}, sync, &packed);
    }

    void AsyncGetTensorC(const AscendC::LocalTensor<typename C::T>& c) { GetTensorC<false>(c); }

    template <bool debugging = true>
    MatrixOffset GetOffsetC()
    {
        Refuse("GetOffsetC", "the call is reserved, and a device does not answer it; count the tiles as they come");
        return {};
    }

    // After Iterate<false>: the next tile, packed in the workspace.
    template <bool sync = true>
    AscendC::GlobalTensor<typename C::T> GetTensorC(uint8_t enAtomic = 0, bool /*enSequentialWrite*/ = false)
    {
        return AscendC::GlobalTensor<typename C::T>(StoreTileInWorkspace(enAtomic));
    }

    template <bool sync = true, class Tensor>
    void IterateAll(const Tensor& c, uint8_t enAtomic = 0, bool enSequentialWrite = false, bool waitIterateAll = false,
                    bool fakeMsg = false)
    {
        ComputeBlock({OutputView(c), enAtomic, enSequentialWrite}, {sync, waitIterateAll}, fakeMsg);
    }

    template <bool sync = true, bool waitIterateBatch = false>
    void IterateNBatch(uint32_t rounds, uint32_t batchA, uint32_t batchB, bool enSequentialWrite, uint32_t strideA = 0,
                       uint32_t strideB = 0, uint32_t strideC = 0, bool enPartialSum = false, uint8_t enAtomic = 0)
    {
        ComputeRounds(rounds, {batchA, batchB, strideA, strideB, strideC, enSequentialWrite}, enPartialSum, enAtomic,
                      {sync, waitIterateBatch});
    }

    template <bool sync = true>
    AscendC::GlobalTensor<typename C::T> GetBatchTensorC(uint32_t batchA, uint32_t batchB,
                                                         bool /*enSequentialWrite*/ = false)
    {
        return AscendC::GlobalTensor<typename C::T>(FetchRound(nullptr, {batchA, batchB}));
    }

    template <bool sync = true>
    void GetBatchTensorC(const AscendC::LocalTensor<typename C::T>& c, uint32_t batchA, uint32_t batchB,
                         bool /*enSequentialWrite*/ = false)
    {
        FetchRound(c.Untyped().AsOptional(), {batchA, batchB});
    }

    // The older name.
    template <bool sync = true, class... Arguments>
    auto GetBatchC(const Arguments&... arguments)
    {
        return GetBatchTensorC<sync>(arguments...);
    }

protected:
    static constexpr bool kCanCopyScheduler = Modules::kCanCopyScheduler;

    explicit MatmulObject(MatmulDriver driver) : MatmulObject(driver, new Modules()) {}

    void ShareWith(const MatmulObject& other)
    {
        MatmulEngine::ShareWith(other);
        modules_ = other.modules_;
    }

    template <class Tensor>
    static classic::View OutputView(const Tensor& c)
    {
        static_assert(detail::kIsTensorOf<Tensor, typename C::T>,
                      "GetTensorC, IterateAll, IterateBatch: the tensor must have C's element type");
        return c.Untyped();
    }

private:
    static constexpr const char* kNoAntiQuant =
        "only 2002 multiplies a half A by an int8_t B; convert B on the vector cores first, as AscendAntiQuant does";

    MatmulObject(MatmulDriver driver, Modules* modules)
        : MatmulEngine(kDeclared, driver, HandOver(modules), Callbacks::kCallbacks), modules_(modules)
    {
        detail::StaticCheck<kDeclaredProduct<A, B, C, Bias, config, Policy::kKind>>::Run();
    }

    static MatmulModules HandOver(Modules* modules)
    {
        MatmulModules list = modules->List();
        list.owned = modules;
        list.destroy = [](void* owned) { delete static_cast<Modules*>(owned); };
        return list;
    }

    template <class Tensor>
    void BindScales(MatmulInput input, const Tensor& scales, bool transposed)
    {
        static_assert(detail::kIsTensorOf<Tensor, fp8_e8m0_t> && kDeclared.Scaled(),
                      "SetTensorScaleA, SetTensorScaleB: the tensor must be of fp8_e8m0_t, and A and B must be "
                      "declared with MatmulTypeWithScale");
        Bind(input, scales.Untyped(), transposed);
    }

    Modules* modules_; // the engine owns them, since a client that was assigned this object may outlive it
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile

namespace AscendC {
inline namespace FRACTILE_ARCH_NAMESPACE {

// The object that a cube core owns.
template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
class MatmulImpl
    : public fractile::MatmulObject<Policy<config, MatmulImpl<A, B, C, Bias, config, Callbacks, Policy>, A, B, C, Bias>,
                                    A, B, C, Bias, config, Callbacks> {
public:
    static constexpr fractile::MatmulDriver kDriver = fractile::MatmulDriver::CubeCore;

    MatmulImpl() : MatmulImpl::MatmulObject(kDriver) {}

    template <bool sync = true, class Tensor>
    void IterateBatch(const Tensor& c, bool enPartialSum, uint8_t enAtomic, bool enSequentialWrite,
                      uint32_t strideA = 0, uint32_t strideB = 0, uint32_t strideC = 0)
    {
        this->ComputeBatch({this->OutputView(c), enAtomic}, {0, 0, strideA, strideB, strideC, enSequentialWrite},
                           enPartialSum);
    }
};

// The object that each vector core of a mixed kernel drives, and its cube core serves.
template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
class MatmulClient : public fractile::MatmulObject<
                         Policy<config, MatmulClient<A, B, C, Bias, config, Callbacks, Policy>, A, B, C, Bias>, A, B, C,
                         Bias, config, Callbacks> {
public:
    static constexpr fractile::MatmulDriver kDriver = fractile::MatmulDriver::VectorCores;

    MatmulClient() : MatmulClient::MatmulObject(kDriver)
    {
        static_assert(
            MatmulClient::kCanCopyScheduler,
            "Matmul: in a mixed kernel the cube core gets a copy of the policy's Scheduler; make it copyable");
    }

    // A client is a handle, so this gives the object that `other` drives a second name.
    MatmulClient& operator=(const MatmulClient& other) // NOLINT(bugprone-unhandled-self-assignment,cert-oop54-cpp)
    {
        this->ShareWith(other);
        return *this;
    }

    template <bool sync = true, bool waitIterateBatch = false, class Tensor>
    void IterateBatch(const Tensor& c, uint32_t batchA, uint32_t batchB, bool enSequentialWrite, uint32_t strideA = 0,
                      uint32_t strideB = 0, uint32_t strideC = 0, bool enPartialSum = false, uint8_t enAtomic = 0)
    {
        this->ComputeBatch({this->OutputView(c), enAtomic},
                           {batchA, batchB, strideA, strideB, strideC, enSequentialWrite}, enPartialSum,
                           {sync, waitIterateBatch});
    }
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC
