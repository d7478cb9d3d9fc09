// The reference for the copy out of L0C.
#include "device/units/plain.hpp"

#include <algorithm>
#include <cmath>

#include "device/units/cube/fixpipe/rules.hpp"
#include "device/units/move/lines.hpp"

namespace fractile::units::plain {
namespace {

int32_t ToByte(float product, QuantParameter parameter)
{
    constexpr float kLimit = QuantParameter::kResultLimit;
    const float whole = std::isnan(product) ? 0 : std::clamp(std::nearbyint(product), -kLimit, kLimit - 1);
    return std::clamp(static_cast<int32_t>(whole) + parameter.Offset(), parameter.Least(), parameter.Least() + 255);
}

uint32_t Quantise(const Quantisation& how, DataType dstType, uint32_t source, QuantParameter parameter)
{
    auto integer = static_cast<int32_t>(source);
    const bool zeroed = how.relu && (how.integerSource ? integer < 0 : BitCast<float>(source) < 0);
    if (!how.scaled && BitsOf(dstType) == 32) {
        return zeroed ? 0 : source;
    }
    if (how.mayShift && parameter.Shift() != 0) {
        constexpr int32_t kLimit = QuantParameter::kShiftedLimit;
        integer = std::clamp(integer >> parameter.Shift(), -kLimit, kLimit - 1);
    }
    const float value = how.integerSource ? static_cast<float>(integer) : BitCast<float>(source);
    const float product = zeroed ? 0 : (how.scaled ? value * parameter.Scale() : value);
    return IsInteger(dstType) ? ToByte(product, parameter) : Encode(dstType, product, how.rounding, how.saturation);
}

} // namespace

void Fixpipe(const Context& context, const isa::Fixpipe& copy)
{
    const Quantisation how(context, copy);
    for (int64_t column = 0; column < copy.n; ++column) {
        const QuantParameter parameter{how.perColumn ? ReadElement(context.memory.At(copy.parameters), column, 64)
                                                     : copy.scalar};
        const uint8_t* strip = context.memory.At(copy.src + column / kFractalLines * copy.srcStripStep);
        for (int64_t row = 0; row < copy.m; ++row) {
            const uint32_t source = ReadElement(strip + row * copy.srcRowStep, column % kFractalLines, 32);
            const uint32_t result = Quantise(how, copy.dstType, source, parameter);
            StoreLines(context, PlaceOf(copy, row, column), reinterpret_cast<const uint8_t*>(&result),
                       BitsOf(copy.dstType) / 8, {});
        }
    }
}

} // namespace fractile::units::plain
