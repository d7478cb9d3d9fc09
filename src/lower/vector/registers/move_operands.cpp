// Turns registers and masks into images, and back.
#include "lower/vector/registers/move_operands.hpp"

#include "device/units/vector/registers/distributions.hpp"

namespace fractile::registers {

Image::Image(VectorFunction& function, const char* call, const Stored& source)
{
    const Register& low = *source.low;
    isTainted = low.content != isa::Content::Written;
    if (source.high == nullptr) {
        device::CopyWidely(bytes.data(), low.bytes, kRegisterBytes);
        if (isTainted) {
            std::ranges::copy(function.TaintsOf(call, low), taints.begin());
        }
        return;
    }
    const Register& high = *source.high;
    isTainted = isTainted || high.content != isa::Content::Written;
    units::Alternate(bytes.data(), low.bytes, high.bytes, source.elementBytes / 2);
    if (isTainted) {
        units::Alternate(taints.data(), function.TaintsOf(call, low).data(), function.TaintsOf(call, high).data(),
                         source.elementBytes / 2);
    }
}

check::Taint* Image::Taints()
{
    if (!std::exchange(isTainted, true)) {
        taints.fill(check::kWritten);
    }
    return taints.data();
}

check::Taint Image::FirstTaint(uint32_t offset, uint32_t count) const
{
    for (uint32_t byte = offset; isTainted && byte < offset + count; ++byte) {
        if (taints[byte] != check::kWritten) {
            return taints[byte];
        }
    }
    return check::kWritten;
}

void Image::Taint(uint32_t offset, uint32_t count, check::Taint taint)
{
    if (taint != check::kWritten) {
        std::fill_n(Taints() + offset, count, taint);
    }
}

void Image::Load(VectorFunction& function, const check::RegisterAccess& load, uint32_t offset, uint64_t from,
                 uint32_t count, bool mayRunPast)
{
    std::array<check::Taint, 2 * kRegisterBytes> found;
    const VectorFunction::Loaded loaded = function.Load(load, from, count, mayRunPast, found.data());
    std::memcpy(&bytes[offset], loaded.bytes, count);
    if (loaded.isTainted) {
        std::memcpy(Taints() + offset, found.data(), count);
    }
}

void Image::CopyTo(const Loaded& target) const
{
    Register& low = *target.low;
    low.content = isTainted ? isa::Content::Mixed : isa::Content::Written;
    if (target.high == nullptr) {
        device::CopyWidely(low.bytes, bytes.data(), kRegisterBytes);
        std::memcpy(low.taints, taints.data(), isTainted ? kRegisterBytes : 0);
        return;
    }
    // A kernel may name one register twice, so neither is written in place.
    const auto dealOut = [&](uint8_t* even, uint8_t* odd, const uint8_t* from) {
        std::array<uint8_t, kRegisterBytes> second;
        units::DealOut(even, second.data(), from, target.elementBytes / 2);
        std::memcpy(odd, second.data(), second.size());
    };
    target.high->content = low.content;
    dealOut(low.bytes, target.high->bytes, bytes.data());
    if (isTainted) {
        dealOut(low.taints, target.high->taints, taints.data());
    }
}

Selection::Selection(VectorFunction& function, const char* call, const MaskRegister& mask, uint32_t laneBytes)
    : laneBytes_(laneBytes)
{
    std::ranges::copy(mask.bits, bytes_.begin());
    if (mask.taint != check::kWritten) {
        taints_ = function.TaintsOf(call, mask);
        for (uint32_t bit = 0; bit < kRegisterBytes; bit += laneBytes) {
            bytes_[bit / 64] |= uint64_t{TaintAt(bit) != check::kWritten} << bit % 64;
        }
    }
    for (uint64_t& word : bytes_) {
        word = (word & units::LaneBits(laneBytes)) * ((1U << laneBytes) - 1);
    }
}

void Selection::TaintUncertainLanes(Image& image, uint32_t imageLaneBytes) const
{
    for (uint32_t lane = 0; taints_ && lane < kRegisterBytes / laneBytes_; ++lane) {
        image.Taint(lane * imageLaneBytes, imageLaneBytes, TaintAt(lane * laneBytes_));
    }
}

void RequireTwoDestinations(const char* call, const void* first, const void* second)
{
    if (first == second) {
        Reject("{}: both destinations are one register; give each its own", call);
    }
}

void WidenIndices(InstructionSet set, uint32_t* wide, const uint8_t* indices, uint32_t count, uint32_t bytes)
{
    if (bytes == sizeof *wide) {
        std::memcpy(wide, indices, count * sizeof *wide);
    } else {
        lanes::Find(set, vector::Op::Cast, DataType::UInt32, isa::UnsignedOf(bytes))(wide, indices, nullptr, nullptr,
                                                                                     count, {});
    }
}

void ApplyScalar(InstructionSet set, vector::Op op, void* array, uint64_t scalar, uint32_t count, uint32_t bytes)
{
    const DataType type = isa::UnsignedOf(bytes);
    lanes::Find(set, op, type, type)(array, array, &scalar, nullptr, count, {vector::Scalar::Second});
}

Image ImageOfMask(VectorFunction& function, const char* call, const MaskRegister& mask, uint32_t step)
{
    Image image;
    std::memcpy(image.bytes.data(), units::BitsOfLanes(mask.bits, step).data(), sizeof mask.bits);
    if (mask.taint != check::kWritten) {
        const RegisterTaints taints = function.TaintsOf(call, mask);
        for (uint32_t byte = 0; byte < sizeof mask.bits / step; ++byte) {
            check::Taint taint = check::kWritten;
            uint8_t doubtful = 0;
            for (uint32_t bit = 0; bit < 8; ++bit) {
                if (const check::Taint own = taints[(size_t{byte} * 8 + bit) * step]) {
                    taint = own;
                    doubtful |= 1 << bit;
                }
            }
            image.Taint(byte, 1, doubtful != 0 ? function.Origins().InBits(taint, doubtful) : taint);
        }
    }
    return image;
}

void CopyToMask(VectorFunction& function, MaskRegister& mask, const Image& image, uint32_t offset, uint32_t step,
                uint32_t copies)
{
    mask = {.taint = check::kWritten};
    units::MaskPair words = {};
    std::memcpy(words.data(), &image.bytes[offset], sizeof mask.bits * step / copies);
    if (step == 2) {
        words = units::DealOutGroups(words, 1);
    }
    units::SetBitsOfLanes(mask.bits, {words[0], words[1], words[2], words[3]}, copies);
    for (uint64_t& word : mask.bits) {
        word *= (1U << copies) - 1;
    }
    if (image.isTainted) {
        RegisterTaints taints;
        for (uint32_t bit = 0; bit < kRegisterBytes; ++bit) {
            const uint32_t from = bit / copies * step;
            const check::Taint taint = image.taints[offset + from / 8];
            const bool isDoubtful = taint != check::kWritten && (function.Origins().BitsOf(taint) >> from % 8 & 1) != 0;
            taints[bit] = isDoubtful ? taint : check::kWritten;
        }
        device::SetTaints(mask, taints);
        mask.taint = function.Origins().InBits(mask.taint, 0xFF); // each bit now stands for a whole lane
    }
}

} // namespace fractile::registers
