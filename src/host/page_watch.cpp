// The process's table of closed pages.
#include "host/page_watch.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

#include <fractile/numeric/integer.hpp>

namespace fractile::host {
namespace {

// The handler may lock and allocate: such a fault comes from a plain load or store, never from within malloc.
struct Watches {
    std::recursive_mutex mutex;
    std::vector<PageWatch*> all;
    uint64_t openings = 0;
};

// Never destroyed, since programs clean up from static destructors.
std::atomic<Watches*> watches = nullptr;
std::atomic<PageWatch::Handler> faultHandler = nullptr;

} // namespace

uint64_t PageWatch::PageBytes() { return sysconf(_SC_PAGESIZE); }

void PageWatch::SetFaultHandler(Handler handler)
{
    watches = new Watches;
    faultHandler = handler;
}

bool PageWatch::IsPossible()
{
    struct sigaction action = {};
    return faultHandler != nullptr && sigaction(SIGSEGV, nullptr, &action) == 0 && action.sa_sigaction == faultHandler;
}

PageWatch::PageWatch(uintptr_t start, uint64_t bytes, Forbids forbids, OnAccess onAccess)
    : begin_(start - start % PageBytes()), end_(RoundUp(start + bytes, PageBytes())), forbids_(forbids),
      onAccess_(std::move(onAccess))
{
    const std::lock_guard lock(watches.load()->mutex);
    watches.load()->all.push_back(this);
    Close();
}

PageWatch::~PageWatch()
{
    const std::lock_guard lock(watches.load()->mutex);
    std::erase(watches.load()->all, this);
    if (!isClosed_) {
        return;
    }
    Open();
    for (const PageWatch* other : watches.load()->all) {
        if (other->isClosed_ && other->begin_ < end_ && begin_ < other->end_) {
            other->Close();
        }
    }
}

void PageWatch::Close() const
{
    mprotect(reinterpret_cast<void*>(begin_), end_ - begin_, forbids_ == Forbids::All ? PROT_NONE : PROT_READ);
}

void PageWatch::Open()
{
    mprotect(reinterpret_cast<void*>(begin_), end_ - begin_, PROT_READ | PROT_WRITE);
    isClosed_ = false;
    ++watches.load()->openings;
}

bool PageWatch::HandleFault(uintptr_t address, const report::Site* (*siteOfFault)())
{
    if (watches == nullptr) {
        return false;
    }
    Watches& table = *watches;
    const std::lock_guard lock(table.mutex);
    for (PageWatch* watch : table.all) {
        if (watch->isClosed_ && address >= watch->begin_ && address < watch->end_) {
            watch->Open();
            watch->onAccess_(address, siteOfFault());
        }
    }
    // Another thread may have opened the page since the fault. If not, the second try faults again.
    thread_local uint64_t seen = 0;
    return std::exchange(seen, table.openings) != table.openings;
}

} // namespace fractile::host
