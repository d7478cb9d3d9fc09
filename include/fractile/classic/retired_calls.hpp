// Names that the manual has dropped, and operator libraries still use. Only builds for the CPU debug library get them,
// since other programs mean something else by them: FixpipeParams is also in AscendC::Te.
#pragma once

#include <cstdint>

#include <fractile/classic/cube.hpp>

// The addrMode of a LoadData that reads in ascending order.
inline constexpr uint8_t inc = 0;

namespace AscendC {

struct QuantParams {
    constexpr QuantParams(QuantMode_t mode = NoQuant, uint64_t scalar = 0) : quantPre(mode), deqScalar(scalar) {}

    QuantMode_t quantPre;
    uint64_t deqScalar;
};

// It moves `cburstNum` strips of 16 columns, each of `burstLen` times 32 bytes in L0C. `srcStride` is the gap between
// them, in fractals. `dstStride` is the pitch of an ND result, in elements, or else a gap in units of 32 bytes.
template <class Sum = int32_t>
struct FixpipeParams {
    constexpr FixpipeParams() = default;
    constexpr FixpipeParams(fractile::Field16 strips, fractile::Field16 length, fractile::Field16 srcGap, uint32_t dst)
        : cburstNum(strips), burstLen(length), srcStride(srcGap), dstStride(dst)
    {
    }

    fractile::Field16 cburstNum = 0;
    fractile::Field16 burstLen = 1;
    fractile::Field16 srcStride = 0;
    uint32_t dstStride = 0;
    QuantParams quantParams;
    bool reluEn = false;
    struct {
        bool nz2ndEn = false;
        fractile::Field16 ndNum = 1;
        fractile::Field16 srcNdStride = 0;
        fractile::Field16 dstNdStride = 0;
        fractile::Field16 originalNSize = 0;
    } nz2ndParams;
    uint8_t unitFlag = 0;
};

} // namespace AscendC

namespace fractile::classic {

template <class Dst, class Sum>
AscendC::FixpipeParamsV220 Modernised(const AscendC::FixpipeParams<Sum>& old)
{
    constexpr int32_t kSide = 16; // of a fractal in L0C
    const auto& nd = old.nz2ndParams;
    const int32_t rows = old.burstLen * int32_t{kLineBytes} / (kSide * int32_t{sizeof(Sum)});
    return {nd.nz2ndEn ? nd.originalNSize : old.cburstNum * kSide,
            rows,
            (DivideUp(rows, kSide) + old.srcStride) * kSide,
            old.dstStride + (nd.nz2ndEn ? 0 : old.burstLen * int64_t{sizeof(Dst)} / int64_t{sizeof(Sum)}),
            old.reluEn,
            old.quantParams.quantPre,
            old.quantParams.deqScalar,
            nd.ndNum,
            nd.srcNdStride,
            nd.dstNdStride,
            old.unitFlag};
}

} // namespace fractile::classic

namespace AscendC {
inline namespace FRACTILE_ARCH_NAMESPACE {

template <class Dst, class Sum, template <class> class Destination>
void Fixpipe(const Destination<Dst>& dst, const LocalTensor<Sum>& src, const FixpipeParams<Sum>& params)
{
    fractile::classic::RequireCopyOut<fractile::kTarget.version, Dst, Sum, CFG_NZ, false>();
    fractile::classic::CopySumsV220(dst.Untyped(), src.Untyped(), nullptr,
                                    params.nz2ndParams.nz2ndEn ? CFG_ROW_MAJOR : CFG_NZ,
                                    fractile::classic::Modernised<Dst>(params));
}

template <class Dst, class Sum, template <class> class Destination>
void Fixpipe(const Destination<Dst>& dst, const LocalTensor<Sum>& src, const LocalTensor<uint64_t>& quant,
             const FixpipeParams<Sum>& params)
{
    fractile::classic::RequireCopyOut<fractile::kTarget.version, Dst, Sum, CFG_NZ, false>();
    fractile::classic::CopySumsV220(dst.Untyped(), src.Untyped(), quant.Untyped().AsOptional(),
                                    params.nz2ndParams.nz2ndEn ? CFG_ROW_MAJOR : CFG_NZ,
                                    fractile::classic::Modernised<Dst>(params));
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC
