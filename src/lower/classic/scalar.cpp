// The scalar unit's conversions, and its accesses to GM past the data cache.
#include <fractile/classic/scalar.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fractile/classic/uncached.hpp>

#include "device/cores/core.hpp"

namespace fractile::classic {
namespace {

uint64_t GmAddressOf(const volatile void* pointer) { return AddressOf(Space::GM, pointer).offset; }

} // namespace

int32_t RoundToInt32(float value, Rounding rounding)
{
    const float whole = rounding == Rounding::Floor         ? std::floor(value)
                        : rounding == Rounding::Ceil        ? std::ceil(value)
                        : rounding == Rounding::NearestAway ? std::round(value)
                                                            : std::nearbyint(value);
    return std::isnan(value) ? 0 : static_cast<int32_t>(std::clamp<double>(whole, INT32_MIN, INT32_MAX));
}

void LoadWord(const char* call, const volatile void* address, void* value, size_t bytes)
{
    const uint64_t word = device::Core::Current().LoadUncached(call, GmAddressOf(address), bytes);
    std::memcpy(value, &word, bytes);
}

void StoreWord(const char* call, volatile void* address, const void* value, size_t bytes)
{
    uint64_t word = 0;
    std::memcpy(&word, value, bytes);
    device::Core::Current().StoreUncached(call, GmAddressOf(address), bytes, word);
}

void UpdateWord(const char* call, volatile void* address, void* old, size_t bytes, WordUpdate update,
                const void* operands)
{
    const uint64_t word = device::Core::Current().UpdateAtomically(call, GmAddressOf(address), bytes,
                                                                   [=](void* place) { update(place, operands); });
    std::memcpy(old, &word, bytes);
}

void FlushDataCache(const volatile void* address) { device::Core::Current().FlushDataCache(GmAddressOf(address)); }
void LandScalarStores(const char* call) { device::Core::Current().LandScalarStores(call); }

} // namespace fractile::classic
