// With a real card, host code that follows a pointer from aclrtMalloc crashes. Here GM is the host's own memory, so its
// pages are protected between host calls, and the fault becomes a finding.
#pragma once

#include <list>
#include <map>
#include <mutex>

#include "host/page_watch.hpp"

namespace fractile::host {

class GmGate {
public:
    // GM is open while any thread holds one.
    class Pass {
    public:
        explicit Pass(GmGate& gate);
        Pass(const Pass&) = delete;
        Pass& operator=(const Pass&) = delete;
        ~Pass();

    private:
        GmGate& gate_;
    };

    // These need a Pass.
    void Add(const void* start, uint64_t bytes);
    void Remove(const void* start);

    // Stops protecting GM, from the next Pass on.
    void LeaveOpen();

private:
    void Close();

    // Each closing costs two system calls. So only some allocations are closed, and only for a program's first calls.
    static constexpr size_t kMostAllocations = 64;
    static constexpr int64_t kMostClosings = 4096;

    std::mutex mutex_;
    uint32_t passes_ = 0;
    int64_t closingsLeft_ = kMostClosings;
    std::map<uintptr_t, uint64_t> allocations_;
    std::list<PageWatch> watches_;
};

} // namespace fractile::host
