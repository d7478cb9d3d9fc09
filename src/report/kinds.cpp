// The names of findings, as they appear in brackets.
#include <fractile/runtime/findings.hpp>

namespace fractile {

const char* NameOf(FindingKind kind)
{
    constexpr const char* names[] = {"bounds",        "capacity", "alignment", "parameter",
                                     "uninitialised", "race",     "deadlock",  "flag"};
    return names[static_cast<size_t>(kind)];
}

} // namespace fractile
