// The high-level calls that make or follow a sequence: progressions, running sums and random numbers. They run on V.
#pragma once

#include <fractile/highlevel/maths/typed.hpp>

namespace fractile::highlevel::maths {

// `first` and `step` are the bits of an element.
FRACTILE_VECTOR_WORK void WriteProgression(const char* call, const View& dst, uint64_t first, uint64_t step,
                                           int64_t count);

FRACTILE_VECTOR_WORK void WriteRunningSums(const AscendC::CumSumConfig& config, const View& dst, const View& lastRow,
                                           const View& src, Scratch scratch, const AscendC::CumSumInfo& shape);

struct RandomStream {
    uint32_t rounds;
    const uint32_t* key;
    const uint32_t* counter;
};

FRACTILE_VECTOR_WORK void WriteRandomRun(const View& dst, RandomStream stream, int64_t count);
FRACTILE_VECTOR_WORK void WriteRandomRows(const View& dst, RandomStream stream,
                                          const AscendC::PhiloxRandomParams& params);

inline namespace FRACTILE_ARCH_NAMESPACE {

template <class Element, const AscendC::CumSumConfig& config>
constexpr const AscendC::CumSumConfig& CheckedCumSumConfig()
{
    RequireChipAndType<Chips::Both, Accepts::HalfOrFloat, Element>();
    static_assert(classic::kIsBuiltOnRegisters<Element> ||
                      config.algorithm == AscendC::CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE,
                  "CumSum: only 3510 has CUMSUM_ALGORITHM_SKLANSKY");
    return config;
}

template <uint16_t rounds, class Element>
RandomStream RandomStreamOf(const uint32_t* key, const uint32_t* counter)
{
    constexpr bool isSound = (rounds == 7 || rounds == 10) && kIsAmong<Element, uint32_t, int32_t, float>;
    static_assert(classic::kIsBuiltOnRegisters<Element>, "only 3510 has PhiloxRandom");
    static_assert(isSound, "PhiloxRandom takes 7 or 10 rounds, and uint32_t, int32_t or float");
    return {rounds, key, counter};
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::highlevel::maths

namespace AscendC {
inline namespace FRACTILE_ARCH_NAMESPACE {

template <class T>
void Arange(const LocalTensor<T>& dst, PrimT<T> firstValue, PrimT<T> diffValue, int64_t count)
{
    namespace maths = fractile::highlevel::maths;
    maths::RequireChipAndType<maths::Chips::Both, maths::Accepts::OfArange, T>();
    maths::WriteProgression("Arange", dst.Untyped(), fractile::detail::ScalarBits(firstValue),
                            fractile::detail::ScalarBits(diffValue), count);
}

// The older name of Arange.
template <class T>
void ArithProgression(const LocalTensor<T>& dst, PrimT<T> firstValue, PrimT<T> diffValue, int64_t count)
{
    namespace maths = fractile::highlevel::maths;
    maths::RequireChipAndType<maths::Chips::Both, maths::Accepts::OfArange, T>();
    maths::WriteProgression("ArithProgression", dst.Untyped(), fractile::detail::ScalarBits(firstValue),
                            fractile::detail::ScalarBits(diffValue), count);
}

template <class T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const LocalTensor<uint8_t>& sharedTmpBuffer, const CumSumInfo& cumSumInfo)
{
    namespace maths = fractile::highlevel::maths;
    maths::WriteRunningSums(maths::CheckedCumSumConfig<T, config>(), dst.Untyped(), lastRow.Untyped(), src.Untyped(),
                            sharedTmpBuffer, cumSumInfo);
}

template <class T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const CumSumInfo& cumSumInfo)
{
    namespace maths = fractile::highlevel::maths;
    maths::WriteRunningSums(maths::CheckedCumSumConfig<T, config>(), dst.Untyped(), lastRow.Untyped(), src.Untyped(),
                            {}, cumSumInfo);
}

template <uint16_t Rounds = 7, class T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& philoxKey, const PhiloxCounter& philoxCounter,
                  int64_t count)
{
    namespace maths = fractile::highlevel::maths;
    maths::WriteRandomRun(dst.Untyped(), maths::RandomStreamOf<Rounds, T>(philoxKey, philoxCounter), count);
}

template <uint16_t Rounds = 7, class T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& philoxKey, const PhiloxCounter& philoxCounter,
                  const PhiloxRandomParams& params)
{
    namespace maths = fractile::highlevel::maths;
    maths::WriteRandomRows(dst.Untyped(), maths::RandomStreamOf<Rounds, T>(philoxKey, philoxCounter), params);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC
