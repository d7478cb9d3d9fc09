// On a device a fill of GM writes its value to UB, on V, and then copies it out from there, on MTE3.
#pragma once

#include <deque>
#include <optional>

#include "device/check/order.hpp"
#include "device/check/race/touch.hpp"
#include "device/report/drafts.hpp"

namespace fractile::check {

inline bool DuplicatesZero(const isa::Vector& vector)
{
    return vector.op == vector::Op::Duplicate && !vector.WalksA() && !vector.scalarIsInUb && vector.scalar == 0;
}
bool DuplicatesZero(const auto& /*other*/) { return false; }

class FillStaging {
public:
    explicit FillStaging(report::Drafts& drafts) : drafts_(drafts) {}

    // `copy` is the fill's read of UB, and `pattern` eight bytes of what it reads. Returns the fill that V must have
    // waited for, if any. Without a TPipe it is not known which bytes of UB a fill takes.
    std::optional<Touch> Add(const Touch& copy, uint64_t pattern, bool isPlaceKnown);

    // When V has come to the fill `later`.
    void RequireEnded(const Touch& earlier, const Touch& later, const Order& order);

    bool IsInUse() const { return !inUse_.empty(); }

    // For an instruction that may write to those bytes.
    void Compare(const units::Issued& issued, const units::Footprint& footprint, bool storesZeros, const Order& order);

private:
    struct Staged {
        Touch copy;
        uint64_t pattern;
    };

    void Report(Severity severity, const Touch& fill, Pipe pipe, const report::Site* site, report::Message message);

    report::Drafts& drafts_;
    std::optional<Staged> last_;
    std::deque<Staged> inUse_; // until V and MTE2 both come after them
};

} // namespace fractile::check
