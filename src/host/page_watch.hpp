// Host code is not instrumented, so pages that it must not use are closed to it, and the fault says where it did.
#pragma once

#include <csignal>
#include <cstdint>
#include <functional>

#include "device/report/site.hpp"

namespace fractile::host {

class PageWatch {
public:
    enum class Forbids : uint8_t { Writes, All };

    // It is called at the first access to any of the pages, which are open from then on.
    using OnAccess = std::function<void(uintptr_t address, const report::Site* site)>;

    // Closes each page that holds one of these bytes.
    PageWatch(uintptr_t start, uint64_t bytes, Forbids forbids, OnAccess onAccess);
    PageWatch(const PageWatch&) = delete;
    PageWatch& operator=(const PageWatch&) = delete;
    ~PageWatch();

    static uint64_t PageBytes();

    // Watches work only while this is the handler of SIGSEGV, and not that of a sanitizer or of the program.
    using Handler = void (*)(int, siginfo_t*, void*);
    static void SetFaultHandler(Handler handler);
    static bool IsPossible();

    // For that handler. Opens the watched pages at `address`, and calls their OnAccess. True if the access may be tried
    // again.
    static bool HandleFault(uintptr_t address, const report::Site* (*siteOfFault)());

private:
    void Close() const;
    void Open();

    uintptr_t begin_;
    uintptr_t end_;
    Forbids forbids_;
    OnAccess onAccess_;
    bool isClosed_ = true;
};

} // namespace fractile::host
