// All the logs of one buffer, or of one core's use of one allocation. Each access is compared as it runs.
#pragma once

#include "device/check/order.hpp"
#include "device/check/race/log.hpp"
#include "device/check/race/race_reports.hpp"

namespace fractile::check {

class History {
public:
    // Reports the earlier accesses that `touch` conflicts with and is not ordered after, then logs it.
    void Add(const Touch& touch, Order& order, RaceReports& reports);

    // The short path, for one run of bytes on chip: does the same if the access is a repeat that surely races with
    // nothing, and is otherwise false.
    [[gnu::always_inline]] bool Renew(Accessor who, const units::Issued& issued, Effect effect, uint64_t offset,
                                      uint64_t bytes, const Order& order)
    {
        const Shortcut& shortcut = ShortcutFor(who, effect != Effect::Read, order);
        return !shortcut.MayRace(offset, bytes) && shortcut.log->Renew(issued.site, effect, offset, bytes, issued.tick);
    }

    std::vector<Log>& Logs() { return logs_; }

private:
    struct Span {
        uint64_t begin, end;
    };

    // Where the reads, or the writes, of the pipe that came last can race. It stays valid until another pipe comes,
    // since meanwhile the other logs do not change and this pipe's clock only advances.
    struct Shortcut {
        bool isValid = false;
        Log* log = nullptr;
        size_t count = 0;
        std::array<Span, 6> suspects; // an access outside them races with nothing

        [[gnu::always_inline]] bool MayRace(uint64_t offset, uint64_t span) const
        {
            for (size_t index = count; index != 0; --index) {
                if (offset < suspects[index - 1].end && suspects[index - 1].begin < offset + span) {
                    return true;
                }
            }
            return false;
        }
    };

    [[gnu::always_inline]] const Shortcut& ShortcutFor(Accessor who, bool writes, const Order& order)
    {
        const Shortcut& shortcut = writes ? shortcuts_[1] : shortcuts_[0];
        if (who != last_ || !shortcut.isValid) [[unlikely]] {
            UpdateShortcut(who, writes, order);
        }
        return shortcut;
    }

    void DropShortcuts() { shortcuts_[0].isValid = shortcuts_[1].isValid = false; }
    void UpdateShortcut(Accessor who, bool writes, const Order& order);
    void CompareWithAll(const Touch& touch, Order& order, RaceReports& reports);

    Accessor last_;
    std::array<Shortcut, 2> shortcuts_;
    std::vector<Log> logs_;
};

} // namespace fractile::check
