// Keeps the marked runs of GM apart, and reports those that are left.
#include "device/check/unwritten/marks.hpp"

#include <cstring>

namespace fractile::check {
namespace {

// Another core may be storing these bytes. Then its store clears the mark, whatever is read here.
__attribute__((no_sanitize("thread"))) std::string BytesAt(uint64_t address, uint64_t count)
{
    std::string bytes(count, '\0');
    for (uint64_t index = 0; index < count; ++index) {
        bytes[index] = reinterpret_cast<const volatile char*>(address)[index];
    }
    return bytes;
}

} // namespace

void GmMarks::Add(uint64_t address, uint64_t bytes, const std::shared_ptr<const Cause>& cause, const uint8_t* meant)
{
    Clear(address, address + bytes);
    std::string held = BytesAt(address, bytes);
    if (meant == nullptr || std::memcmp(held.data(), meant, bytes) != 0 || held.find_first_not_of('\0') == held.npos) {
        runs_[address] = {std::move(held), cause};
    }
}

void GmMarks::Clear(const units::Range& written)
{
    if (!IsEmpty()) {
        written.ForEachRun([&](uint64_t begin) { Clear(begin, begin + written.bytes); });
    }
}

void GmMarks::Clear(uint64_t begin, uint64_t end)
{
    auto next = runs_.lower_bound(begin);
    for (next = next == runs_.begin() ? next : std::prev(next); next != runs_.end() && next->first < end;) {
        auto& [start, run] = *next;
        if (start + run.bytes.size() > end) {
            runs_[end] = {run.bytes.substr(end - start), run.cause};
        }
        run.bytes.resize(start < begin ? std::min(run.bytes.size(), begin - start) : 0);
        next = run.bytes.empty() ? runs_.erase(next) : std::next(next);
    }
}

std::vector<units::Range> GmMarks::Ranges() const
{
    std::vector<units::Range> ranges;
    ranges.reserve(runs_.size());
    for (const auto& [address, run] : runs_) {
        ranges.push_back(units::Range::Of({Space::GM, address}, run.bytes.size()));
    }
    return ranges;
}

void GmMarks::Report(uint64_t allocationStart, report::Drafts& drafts) const
{
    for (const auto& [address, run] : runs_) {
        if (BytesAt(address, run.bytes.size()) == run.bytes) {
            const uint64_t first = address - allocationStart;
            const Cause& cause = *run.cause;
            report::Draft draft = cause.ToDraft();
            draft.notes.push_back({cause.site, fmt::format("GM bytes {}..{} are still wrong when the launch ends",
                                                           first, first + run.bytes.size() - 1)});
            drafts.Add(std::move(draft));
        }
    }
}

} // namespace fractile::check
