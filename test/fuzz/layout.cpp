// Two lines, a layout and a tiler, go through every operation. A layout reads back from its own text.
#include <sstream>

#include <fractile/algebra/host/print.hpp>
#include <fractile/layout.hpp>

#include "fuzz/target.hpp"

using namespace fractile;

namespace {

template <class LayoutOp>
void Try(const LayoutOp& operation)
try {
    const DynamicLayout result = operation();
    std::ostringstream text;
    text << result;
    Require(ParseLayout(text.str()) == result);
} catch (const LayoutError&) {
}

} // namespace

void Fuzz(std::string_view input)
try {
    using namespace AscendC::Te;
    const DynamicLayout a = ParseLayout(input.substr(0, input.find('\n')));
    const std::string_view second = input.substr(input.find('\n') + 1);
    Try([&] { return a; });
    Try([&] { return Coalesce(a); });
    Try([&] { return Filter(a); });
    Try([&] { return RightInverse(a); });
    Try([&] { return LeftInverse(a); });
    Try([&] { return Complement(a, ParseLayout(second).Size()); });
    Try([&] { return Composition(a, ParseTiler(second)); });
    Try([&] { return ZippedDivide(a, ParseTiler(second)); });
    Try([&] { return FlatDivide(a, ParseTiler(second)); });
    Try([&] { return TiledProduct(a, ParseTiler(second)); });
    Try([&] { return RakedProduct(a, ParseLayout(second)); });
} catch (const LayoutError&) {
}
