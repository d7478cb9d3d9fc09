// Where a call was made. A site is cheap to capture and compare; it becomes source lines only when it is reported.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <fractile/runtime/findings.hpp>

namespace fractile::report {

// Return addresses, innermost first. Sites are interned, so equal chains are one pointer, and live for ever.
using Site = std::vector<uintptr_t>;

// Follows frame pointers from the caller up to the frame `outermost`. At -O2 one return address is usually the wrong
// line, and unwinding costs hundreds of times as much.
const Site* CaptureSite(const void* outermost);

// For host code, which need not keep frame pointers.
const Site* UnwindSite();

// From what `backtrace` gave.
const Site* SiteOf(std::span<void* const> frames);

// The work of some calls is done by another core, or after they return. `wait` names the call that waits for it, and
// is "" if the call itself does. WaitFor is null for any other site.
void NameWaitFor(const Site* site, const char* wait);
const char* WaitFor(const Site* site);

// The user's lines, innermost first: frames in Fractile and in the standard library are left out.
std::vector<SourceLine> SourceLinesOf(const Site* site);

} // namespace fractile::report
