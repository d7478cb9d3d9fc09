// The "bit mode" parameters of 3510: those of Mmad, the loads and SetFmatrix, packed into words of 64 bits.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/classic/cube_params.hpp>
#include <fractile/classic/load.hpp>
#include <fractile/classic/window_load.hpp>
#include <fractile/runtime/report.hpp>

namespace fractile::classic {

template <class Value, int first, int bits>
constexpr Value FieldOf(uint64_t word)
{
    using Wide = std::conditional_t<std::is_signed_v<Value>, int64_t, uint64_t>;
    return static_cast<Value>(static_cast<Wide>(word << (64 - first - bits)) >> (64 - bits));
}

template <class Value>
using FieldArgument = std::conditional_t<std::is_same_v<Value, bool>, bool, int64_t>;

// A value that the field cannot hold is a finding.
template <int first, int bits, class Value>
void SetField(const char* call, uint64_t& word, int64_t value)
{
    constexpr int64_t values = int64_t{1} << bits;
    constexpr int64_t least = std::is_signed_v<Value> ? -values / 2 : 0;
    constexpr uint64_t mask = static_cast<uint64_t>(values - 1) << first;
    if (InRange(call, "the value", value, least, least + values - 1)) {
        word = (word & ~mask) | (static_cast<uint64_t>(value) << first & mask);
    }
}

} // namespace fractile::classic

#define FRACTILE_BIT_FIELD(Name, Value, word, first, bits)                                                             \
    void Set##Name(fractile::classic::FieldArgument<Value> value)                                                      \
    {                                                                                                                  \
        fractile::classic::SetField<first, bits, Value>("Set" #Name, word, value);                                     \
    }                                                                                                                  \
    Value Get##Name() const { return fractile::classic::FieldOf<Value, first, bits>(word); }

#define FRACTILE_BIT_WORD(number)                                                                                      \
    void SetConfig##number(uint64_t word) { config##number##_ = word; }                                                \
    uint64_t GetConfig##number() const { return config##number##_; }

namespace AscendC {

class MmadBitModeParams {
public:
    MmadBitModeParams() : MmadBitModeParams(MmadParams()) {}
    MmadBitModeParams(const MmadParams& params)
    {
        SetM(params.m);
        SetK(params.k);
        SetN(params.n);
        SetUnitFlag(params.unitFlag);
        SetDisableGemv(params.disableGemv);
        SetCmatrixSource(params.cmatrixSource);
        SetCmatrixInitVal(params.cmatrixInitVal);
    }

    FRACTILE_BIT_WORD(0)
    FRACTILE_BIT_FIELD(M, uint16_t, config0_, 0, 12)
    FRACTILE_BIT_FIELD(K, uint16_t, config0_, 12, 12)
    FRACTILE_BIT_FIELD(N, uint16_t, config0_, 24, 12)
    FRACTILE_BIT_FIELD(UnitFlag, uint8_t, config0_, 36, 2)
    FRACTILE_BIT_FIELD(DisableGemv, bool, config0_, 38, 1)
    FRACTILE_BIT_FIELD(CmatrixSource, bool, config0_, 39, 1)
    FRACTILE_BIT_FIELD(CmatrixInitVal, bool, config0_, 40, 1)

    // So Mmad and MmadMx take these too.
    operator MmadParams() const
    {
        fractile::InRange("MmadBitModeParams", "the part of config0 from bit 41 on, which has no published meaning,",
                          static_cast<int64_t>(config0_ >> 41), 0, 0);
        MmadParams params(GetM(), GetN(), GetK(), GetUnitFlag(), GetCmatrixSource(), GetCmatrixInitVal());
        params.disableGemv = GetDisableGemv();
        return params;
    }

private:
    uint64_t config0_ = 0;
};

class Load2DBitModeParam {
public:
    Load2DBitModeParam() = default;
    Load2DBitModeParam(const LoadData2DParamsV2& params) : ifTranspose_(params.ifTranspose)
    {
        SetMStartPosition(params.mStartPosition);
        SetKStartPosition(params.kStartPosition);
        SetMStep(params.mStep);
        SetKStep(params.kStep);
        SetSrcStride(params.srcStride);
        SetDstStride(params.dstStride);
    }

    FRACTILE_BIT_WORD(0)
    FRACTILE_BIT_WORD(1)
    FRACTILE_BIT_FIELD(MStartPosition, uint32_t, config0_, 0, 16)
    FRACTILE_BIT_FIELD(KStartPosition, uint32_t, config0_, 16, 16)
    FRACTILE_BIT_FIELD(MStep, uint16_t, config0_, 32, 8)
    FRACTILE_BIT_FIELD(KStep, uint16_t, config0_, 40, 8)
    FRACTILE_BIT_FIELD(SrcStride, int32_t, config1_, 0, 16)
    FRACTILE_BIT_FIELD(DstStride, uint16_t, config1_, 16, 16)

    void SetIfTranspose(bool transpose) { ifTranspose_ = transpose; }
    bool GetIfTranspose() const { return ifTranspose_; }

private:
    uint64_t config0_ = 0;
    uint64_t config1_ = 0;
    bool ifTranspose_ = false;
};

// It has no room for the image and the pad value: SetFmatrix and SetLoadDataPaddingValue give those.
class Load3DBitModeParam {
public:
    Load3DBitModeParam() = default;
    template <class Element>
    Load3DBitModeParam(const LoadData3DParamsV2<Element>& params)
    {
        SetKExtension(params.kExtension);
        SetMExtension(params.mExtension);
        SetKStartPt(params.kStartPt);
        SetMStartPt(params.mStartPt);
        SetStrideW(params.strideW);
        SetStrideH(params.strideH);
        SetFilterW(params.filterW);
        SetFilterH(params.filterH);
        SetDilationFilterW(params.dilationFilterW);
        SetDilationFilterH(params.dilationFilterH);
        SetFilterSizeW(params.filterSizeW);
        SetFilterSizeH(params.filterSizeH);
        SetTranspose(params.enTranspose);
        SetFMatrixCtrl(params.fMatrixCtrl);
        SetChannelSize(params.channelSize);
    }

    FRACTILE_BIT_WORD(0)
    FRACTILE_BIT_WORD(1)
    FRACTILE_BIT_FIELD(KExtension, uint16_t, config0_, 0, 16)
    FRACTILE_BIT_FIELD(MExtension, uint16_t, config0_, 16, 16)
    FRACTILE_BIT_FIELD(KStartPt, uint16_t, config0_, 32, 16)
    FRACTILE_BIT_FIELD(MStartPt, uint16_t, config0_, 48, 16)
    FRACTILE_BIT_FIELD(StrideW, uint8_t, config1_, 0, 6)
    FRACTILE_BIT_FIELD(StrideH, uint8_t, config1_, 6, 6)
    FRACTILE_BIT_FIELD(FilterW, uint8_t, config1_, 12, 8)
    FRACTILE_BIT_FIELD(FilterH, uint8_t, config1_, 20, 8)
    FRACTILE_BIT_FIELD(DilationFilterW, uint8_t, config1_, 28, 8)
    FRACTILE_BIT_FIELD(DilationFilterH, uint8_t, config1_, 36, 8)
    FRACTILE_BIT_FIELD(FilterSizeW, bool, config1_, 44, 1)
    FRACTILE_BIT_FIELD(FilterSizeH, bool, config1_, 45, 1)
    FRACTILE_BIT_FIELD(Transpose, bool, config1_, 46, 1)
    FRACTILE_BIT_FIELD(FMatrixCtrl, bool, config1_, 47, 1)
    FRACTILE_BIT_FIELD(ChannelSize, uint16_t, config1_, 48, 16)

private:
    uint64_t config0_ = 0;
    uint64_t config1_ = 0;
};

class SetFMatrixBitModeParams {
public:
    SetFMatrixBitModeParams() = default;
    template <class Element>
    SetFMatrixBitModeParams(const LoadData3DParamsV2<Element>& params)
    {
        SetL1H(params.l1H);
        SetL1W(params.l1W);
        SetPadList(params.padList);
    }

    FRACTILE_BIT_WORD(0)
    FRACTILE_BIT_FIELD(L1H, uint16_t, config0_, 0, 16)
    FRACTILE_BIT_FIELD(L1W, uint16_t, config0_, 16, 16)

    void SetPadList(const uint8_t* pads)
    {
        const uint32_t all = pads[0] | pads[1] << 8 | pads[2] << 16 | uint32_t{pads[3]} << 24;
        fractile::classic::SetField<32, 32, uint32_t>("SetPadList", config0_, all);
    }

private:
    uint64_t config0_ = 0;
};

inline void SetFmatrix(const SetFMatrixBitModeParams& params, const FmatrixMode& mode)
{
    const auto pad = [&](int side) { return static_cast<uint8_t>(params.GetConfig0() >> (32 + 8 * side)); };
    const uint8_t pads[] = {pad(0), pad(1), pad(2), pad(3)};
    SetFmatrix(params.GetL1H(), params.GetL1W(), pads, mode);
}

} // namespace AscendC

#undef FRACTILE_BIT_WORD
#undef FRACTILE_BIT_FIELD

namespace fractile::classic {

// `to` and `from` are the call's template arguments, which choose the instruction on a device.
FRACTILE_CUBE_WORK void LoadByBits(AscendC::TPosition to, AscendC::TPosition from, const View& dst, const View& src,
                                   const AscendC::Load2DBitModeParam& params);
FRACTILE_CUBE_WORK void LoadByBits(AscendC::TPosition to, AscendC::TPosition from, const View& dst, const View& src,
                                   const AscendC::Load3DBitModeParam& params);

} // namespace fractile::classic

namespace AscendC {
inline namespace FRACTILE_ARCH_NAMESPACE {

template <TPosition to, TPosition from, class Element, class Params>
void LoadData(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const Params& params)
{
    static_assert(fractile::kTarget.Has(fractile::Quirk::LoadsMatrices) && sizeof(PrimT<Element>) <= sizeof(uint32_t),
                  "LoadData with bit mode parameters exists on 3510 only, for elements of at most 32 bits");
    fractile::classic::LoadByBits(to, from, dst.Untyped(), src.Untyped(), params);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC
