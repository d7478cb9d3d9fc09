// Opens and closes GM, and reports host code that uses it.
#include "host/gm_gate.hpp"

#include "device/report/publish.hpp"

namespace fractile::host {
namespace {

// A large allocation takes longer to close.
constexpr uint64_t kBytesPerClosing = 4 << 20;

void ReportHostInGm(uint64_t offset, uint64_t bytes, const report::Site* site)
{
    report::Publish(
        {Severity::Error, FindingKind::Bounds, site,
         report::Say("host code follows a GM pointer, to byte {} of an allocation that has {} bytes; beside a "
                     "card that crashes, so move the data with aclrtMemcpy",
                     offset, bytes)});
}

} // namespace

GmGate::Pass::Pass(GmGate& gate) : gate_(gate)
{
    const std::lock_guard lock(gate_.mutex_);
    ++gate_.passes_;
    gate_.watches_.clear();
}

GmGate::Pass::~Pass()
{
    const std::lock_guard lock(gate_.mutex_);
    if (--gate_.passes_ == 0 && gate_.closingsLeft_ > 0 && !gate_.allocations_.empty() && PageWatch::IsPossible()) {
        gate_.Close();
    }
}

void GmGate::Close()
try {
    for (const auto& [start, bytes] : allocations_) {
        closingsLeft_ -= static_cast<int64_t>(1 + bytes / kBytesPerClosing);
        watches_.emplace_back(start, bytes, PageWatch::Forbids::All,
                              [start = start, bytes = bytes](uintptr_t address, const report::Site* site) {
                                  // The page may hold other allocations too.
                                  if (address - start < bytes) {
                                      ReportHostInGm(address - start, bytes, site);
                                  }
                              });
    }
} catch (const std::bad_alloc&) {
    closingsLeft_ = 0;
}

void GmGate::Add(const void* start, uint64_t bytes)
{
    const std::lock_guard lock(mutex_);
    if (allocations_.size() < kMostAllocations && closingsLeft_ > 0) {
        allocations_[reinterpret_cast<uintptr_t>(start)] = bytes;
    }
}

void GmGate::Remove(const void* start)
{
    const std::lock_guard lock(mutex_);
    allocations_.erase(reinterpret_cast<uintptr_t>(start));
}

void GmGate::LeaveOpen()
{
    const std::lock_guard lock(mutex_);
    closingsLeft_ = 0;
}

} // namespace fractile::host
