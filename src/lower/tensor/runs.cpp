// Finds the lines of each pattern from its frame, and names a tensor's modes as its layout numbers them.
#include "lower/tensor/runs.hpp"

#include <array>

#include <fractile/layout.hpp>

namespace fractile::ops {
namespace {

// Divided into bands one fractal high, a frame is cut into rows if a band is a single run.
template <Pattern Kind>
constexpr bool IsCutIntoRows()
{
    constexpr int64_t kSide = 64;
    const DynamicLayout frame = detail::MatrixFrame<Kind>(DefaultC0(Kind), kSide, kSide);
    const int64_t height = frame.Mode(0).Rank() == 1 ? 1 : frame.Mode(0).Mode(0).Size();
    return Te::IsCompact(Te::ZippedDivide(frame, Te::MakeShape(height, kSide)).Mode(0));
}

template <size_t... Kinds>
constexpr std::array<Mode, sizeof...(Kinds)> ModesAcrossLines(std::index_sequence<Kinds...>)
{
    return {(IsCutIntoRows<static_cast<Pattern>(Kinds)>() ? &Operand::rows : &Operand::columns)...};
}

constexpr auto kAcrossLines = ModesAcrossLines(std::make_index_sequence<static_cast<size_t>(Pattern::NCHW)>{});

struct ModeName {
    const char* number;
    const char* meaning;
};

ModeName NameOfMode(const Operand& tensor, Mode mode)
{
    const bool channelsLast = tensor.pattern == Pattern::NHWC;
    if (mode == &Operand::batches) {
        return {"0", "matrices"};
    }
    if (mode == &Operand::channels) {
        return {channelsLast ? "3" : "1", tensor.pattern == Pattern::NC1HWC0 ? "channel groups" : "channels"};
    }
    const bool isRows = mode == &Operand::rows;
    const char* meaning = (tensor.*mode).inner > 1 ? "strips" : isRows ? "rows" : "columns";
    if (IsImagePattern(tensor.pattern)) {
        return {isRows ? (channelsLast ? "1" : "2") : (channelsLast ? "2" : "3"), meaning};
    }
    return {isRows ? (tensor.batched ? "(1,0)" : "0") : (tensor.batched ? "(1,1)" : "1"), meaning};
}

} // namespace

report::Message Explain(const Break& found)
{
    const auto [number, meaning] = NameOfMode(*found.side.tensor, found.walk.mode);
    return Say("mode {} of {}, its {}, breaks the run with a stride of {} where {} would carry it on", number,
               found.side.name, meaning, found.walk.stride, found.wanted);
}

Mode AcrossLines(Pattern pattern) { return kAcrossLines[static_cast<size_t>(pattern)]; }

Lines LinesOf(const Operand& matrix)
{
    const Axis& across = matrix.*AcrossLines(matrix.pattern);
    const Axis& along = &across == &matrix.rows ? matrix.columns : matrix.rows;
    return {across.count, matrix.BytesOf(across.inner * along.Extent()), matrix.BytesOf(across.stride)};
}

} // namespace fractile::ops
