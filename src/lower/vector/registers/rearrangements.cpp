// The calls on registers that move lanes. Each moves the taints with the code that moves the bytes.
#include <algorithm>
#include <cstring>

#include "device/cores/mistakes.hpp"
#include "device/units/elements.hpp"
#include "lower/vector/registers/computation.hpp"

namespace fractile::registers {
namespace {

template <class Move>
LaneArray Moved(const LaneArray& source, const Move& move)
{
    LaneArray result;
    move(result.Bytes(), source.Bytes());
    if (source.isTainted) {
        move(result.Taints(), source.taints.data());
    }
    return result;
}

// move(kernels, first, second, a, b) fills two arrays from two.
template <class Move>
void MoveInPairs(const char* call, const RegisterOperation& operation, Register& first, Register& second,
                 const Register& a, const Register& b, const Move& move)
{
    const Computation computation(call, operation);
    if (!computation) {
        return;
    }
    RequireTwoDestinations(call, &first, &second);
    LaneArray sources[] = {computation.Read(a, operation.src), computation.Read(b, operation.src)};
    LaneArray results[2];
    move(computation.Kernels(), results[0].Bytes(), results[1].Bytes(), sources[0].Bytes(), sources[1].Bytes());
    if (sources[0].isTainted || sources[1].isTainted) {
        move(computation.Kernels(), results[0].Taints(), results[1].Taints(), sources[0].Taints(), sources[1].Taints());
    }
    computation.Write(first, results[0]);
    computation.Write(second, results[1]);
}

} // namespace

void SqueezeLanes(const char* call, const RegisterOperation& operation, Register& dst, const Register& src,
                  const MaskRegister& mask, bool tellsStore)
{
    const Computation computation(call, operation);
    if (!computation) {
        return;
    }
    const LaneMask selection = computation.Select(mask);
    const uint32_t bytes = operation.src.bytes;
    uint32_t kept = 0;
    LaneArray result = Moved(computation.Read(src, operation.src), [&](uint8_t* to, const uint8_t* from) {
        kept = computation.Kernels().compact(to, from, reinterpret_cast<const uint8_t*>(selection.bits.data()),
                                             operation.lanes, bytes);
        std::memset(to + size_t{kept} * bytes, 0, size_t{operation.lanes - kept} * bytes);
    });
    // From the first tainted bit of the mask on, it is not known which element lands where.
    for (uint32_t lane = 0, certain = 0; selection.isTainted && lane < operation.lanes; ++lane) {
        if (selection.taints[lane] != 0) {
            result.Taint(certain * bytes, (operation.lanes - certain) * bytes, selection.taints[lane]);
            break;
        }
        certain += selection.Has(lane) ? 1 : 0;
    }
    computation.Write(dst, result);

    if (tellsStore) {
        uint64_t& told = computation.Function().squeezedBytes;
        if (told != device::VectorFunction::kNothingSqueezed) {
            Reject("{}: the one before it also kept its count for an unaligned store, and none has followed; store "
                   "after each, or use GatherMaskMode::NO_STORE_REG",
                   call);
        }
        told = uint64_t{kept} * bytes;
    }
}

void GatherLanes(const char* call, const RegisterOperation& operation, Register& dst, const Register& src,
                 const Register& indices)
{
    const Computation computation(call, operation);
    if (!computation) {
        return;
    }
    const uint32_t bytes = operation.src.bytes;
    const LaneArray places = computation.Read(indices, operation.src);
    uint32_t offsets[isa::kRegisterBytes];
    WidenIndices(computation.Set(), offsets, places.Bytes(), operation.lanes, bytes);
    ApplyScalar(computation.Set(), vector::Op::And, offsets, operation.lanes - 1, operation.lanes, sizeof *offsets);
    if (bytes != 1) {
        ApplyScalar(computation.Set(), vector::Op::Muls, offsets, bytes, operation.lanes, sizeof *offsets);
    }
    computation.Function().NoteShortUse(computation.Kernels().survey(offsets, operation.lanes).most + bytes);
    LaneArray result = Moved(computation.Read(src, operation.src), [&](uint8_t* to, const uint8_t* from) {
        computation.Kernels().gather(to, from, offsets, operation.lanes, bytes);
    });
    computation.Inherit(result, places, operation.src);
    computation.Write(dst, result);
}

void PackLanes(const char* call, const RegisterOperation& operation, Register& dst, const Register& src, bool upperHalf)
{
    if (const Computation computation{call, operation}) {
        const uint32_t packed = operation.lanes * operation.dst.bytes;
        const uint32_t start = upperHalf ? packed : 0;
        LaneArray result = Moved(computation.Read(src, operation.src), [&](uint8_t* to, const uint8_t* from) {
            uint8_t highHalves[isa::kRegisterBytes];
            std::memset(to, 0, start);
            computation.Kernels().deinterleave(to + start, highHalves, from, operation.lanes, operation.dst.bytes);
        });
        computation.Write(dst, result, start + packed);
    }
}

void UnpackLanes(const char* call, const RegisterOperation& operation, Register& dst, const Register& src,
                 bool upperHalf)
{
    const Computation computation(call, operation);
    if (!computation) {
        return;
    }
    const DataType type = operation.srcType;
    const uint32_t bytes = operation.src.bytes;
    const uint32_t start = upperHalf ? operation.lanes * bytes : 0;
    const bool isSigned = type != UnsignedOf(bytes);
    const LaneArray source = computation.Read(src, operation.src);
    if (!upperHalf) {
        computation.Function().NoteShortUse(operation.lanes * bytes);
    }

    uint8_t highHalves[isa::kRegisterBytes] = {};
    LaneArray result;
    if (source.isTainted) {
        computation.Kernels().interleave(result.Taints(), source.taints.data() + start,
                                         isSigned ? source.taints.data() + start : highHalves, operation.lanes, bytes);
    }
    if (isSigned) {
        const uint64_t toSign = BitsOf(type) - 1;
        lanes::Find(computation.Set(), vector::Op::ShiftRights, type, type)(
            highHalves, source.Bytes() + start, &toSign, nullptr, operation.lanes, {vector::Scalar::Second});
    }
    computation.Kernels().interleave(result.Bytes(), source.Bytes() + start, highHalves, operation.lanes, bytes);
    computation.Write(dst, result);
}

void InterleaveLanes(const char* call, const RegisterOperation& operation, Register& first, Register& second,
                     const Register& a, const Register& b)
{
    const uint32_t pairs = operation.lanes / 2;
    const uint32_t bytes = operation.src.bytes;
    MoveInPairs(
        call, operation, first, second, a, b,
        [&](const units::ArrayKernels& kernels, uint8_t* low, uint8_t* high, const uint8_t* even, const uint8_t* odd) {
            const size_t half = size_t{pairs} * bytes;
            kernels.interleave(low, even, odd, pairs, bytes);
            kernels.interleave(high, even + half, odd + half, pairs, bytes);
        });
}

void DeinterleaveLanes(const char* call, const RegisterOperation& operation, Register& even, Register& odd,
                       const Register& a, const Register& b)
{
    const uint32_t pairs = operation.lanes / 2;
    const uint32_t bytes = operation.src.bytes;
    MoveInPairs(call, operation, even, odd, a, b,
                [&](const units::ArrayKernels& kernels, uint8_t* evens, uint8_t* odds, const uint8_t* low,
                    const uint8_t* high) {
                    const size_t half = size_t{pairs} * bytes;
                    kernels.deinterleave(evens, odds, low, pairs, bytes);
                    kernels.deinterleave(evens + half, odds + half, high, pairs, bytes);
                });
}

} // namespace fractile::registers
