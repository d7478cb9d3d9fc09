// `auto& sum = t[0];` may be stored through after any number of other accesses. So references that looked like reads
// stay watched, in a form that takes a few bytes for each byte, until the next instruction.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "device/check/race/touch.hpp"
#include "device/memory/address_map.hpp"

namespace fractile::check {

class HeldReferences {
public:
    void Watch(const Touch& read, const memory::AddressMap& addresses)
    {
        const uint8_t* bytes = addresses.At(read.range.start);
        const Holder holder{read, &addresses, reinterpret_cast<uintptr_t>(bytes) - read.range.start.offset};
        const size_t index =
            std::ranges::find_if(
                holders_,
                [&](const Holder& other) { return other.touch.site == read.site && other.buffer == holder.buffer; }) -
            holders_.begin();
        if (index == holders_.size()) {
            holders_.push_back(holder);
        }
        ForEachByte(bytes, read.range.bytes, true, [&](Line& line, size_t at, uint8_t value) {
            if (line.holder[at] == 0) {
                line.holder[at] = static_cast<uint16_t>(std::min<size_t>(index + 1, UINT16_MAX));
                line.before[at] = value;
            }
        });
    }

    // Another access is known to have written these bytes.
    void NoteKnownWrite(const uint8_t* bytes, size_t count)
    {
        ForEachByte(bytes, count, false, [](Line& line, size_t at, uint8_t value) { line.before[at] = value; });
    }

    // Calls visit(touch, addresses) for each byte that has changed, and ends the watch.
    template <class Visit>
    void TakeWrites(Visit&& visit)
    {
        for (const auto& [start, line] : lines_) {
            for (size_t at = 0; at < kBytesPerLine; ++at) {
                if (line.holder[at] != 0 && line.before[at] != start[at]) {
                    auto [touch, addresses, buffer] = holders_[line.holder[at] - 1];
                    touch.range.start.offset = reinterpret_cast<uintptr_t>(start + at) - buffer;
                    touch.range = units::Range::Of(touch.range.start, 1);
                    touch.effect = Effect::Write;
                    visit(touch, *addresses);
                }
            }
        }
        lines_.clear();
        holders_.clear();
    }

private:
    static constexpr size_t kBytesPerLine = 64;

    struct Holder {
        Touch touch;
        const memory::AddressMap* addresses;
        uintptr_t buffer; // where offset 0 lies
    };

    struct Line {
        std::array<uint8_t, kBytesPerLine> before;
        std::array<uint16_t, kBytesPerLine> holder; // counted from 1
    };

    template <class Visit>
    void ForEachByte(const uint8_t* bytes, size_t count, bool addsLines, Visit&& visit)
    {
        for (const uint8_t* end = bytes + count; bytes < end;) {
            const uint8_t* start = bytes - reinterpret_cast<uintptr_t>(bytes) % kBytesPerLine;
            const auto line = addsLines ? lines_.try_emplace(start).first : lines_.find(start);
            for (; bytes < std::min(end, start + kBytesPerLine); ++bytes) {
                if (line != lines_.end()) {
                    visit(line->second, bytes - start, *bytes);
                }
            }
        }
    }

    std::vector<Holder> holders_;
    std::map<const uint8_t*, Line> lines_;
};

} // namespace fractile::check
