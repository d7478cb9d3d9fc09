// ascendc_assert, and an assert that takes a message too. NDEBUG and ASCENDC_DUMP=0 turn both off.
#pragma once

#include <cassert>

#include <fractile/classic/print.hpp>

// The vendor's CPU debug builds alone test these two. On a device they are nothing.
#ifndef ASCENDC_ASSERT
#define ASCENDC_ASSERT(...)
#endif
#ifndef ASSERT
#define ASSERT(...)
#endif

#undef assert
#if defined(NDEBUG) || (defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0)
#define ascendc_assert(...) void()
#define assert(...) void()
#else
#define ascendc_assert(condition, ...)                                                                                 \
    (static_cast<bool>(condition)                                                                                      \
         ? void()                                                                                                      \
         : ::fractile::classic::Fail({#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__}, ##__VA_ARGS__))
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif
