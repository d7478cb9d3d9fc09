// Lays an estimate out under the column names of the vendor's profiler, and says what to make of it.
#include "device/timing/profile.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include <fmt/format.h>

#include <fractile/arch/speeds.hpp>

#include "device/timing/line_report.hpp"

namespace fractile::timing {
namespace {

// A loss is worth a hint if it comes to this share of the launch.
constexpr double kNotable = 0.05;
constexpr size_t kHintsShown = 3;

// A resource that is in use for more of the time than this is what the others wait for.
constexpr double kSaturated = 0.7;

// The same for a pipe that computes, which better overlap can keep busier than one that waits for memory.
constexpr double kSaturatedArithmetic = 0.85;

struct Column {
    Pipe pipe;
    const char* name;
    const char* verdict;
};

constexpr Column kCubeColumns[] = {
    {Pipe::M, "aic_mac", "The cube (M) is busy {} of the time. Only less arithmetic, or more cores, would help."},
    {Pipe::S, "aic_scalar", "Scalar code is busy {} of the time, issuing instructions. Use fewer, larger tiles."},
    {Pipe::MTE1, "aic_mte1",
     "Loads from L1 to L0 (MTE1) are busy {} of the time. Larger M and N tiles use each load for more arithmetic."},
    {Pipe::MTE2, "aic_mte2",
     "Loads from GM (MTE2) are busy {} of the time. Larger tiles load less, and long aligned rows load faster."},
    {Pipe::FIX, "aic_fixpipe",
     "Copies out of L0C (FIX) are busy {} of the time. Store a narrower type, or long aligned rows."}};

constexpr Column kVectorColumns[] = {
    {Pipe::V, "aiv_vec", "Vector arithmetic (V) is busy {} of the time. Use fewer passes, or more vector cores."},
    {Pipe::S, "aiv_scalar",
     "Scalar code on the vector cores is busy {} of the time. Use fewer, longer instructions, and fewer elementwise "
     "accesses."},
    {Pipe::MTE2, "aiv_mte2",
     "Loads from GM to UB (MTE2) are busy {} of the time. If the copies are small, use larger tiles or more buffers. "
     "Long aligned rows load faster."},
    {Pipe::MTE3, "aiv_mte3",
     "Stores from UB (MTE3) are busy {} of the time. If the copies are small, use larger tiles or more buffers. Long "
     "aligned rows store faster."}};

std::string Percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

// The sentence that names the bottleneck.
std::string LimitOf(const Estimate& estimate)
{
    const double running = std::max(estimate.cube.longest, estimate.vector.longest);
    const double working = running - estimate.startMicroseconds;
    if (working < estimate.microseconds / 2) {
        return fmt::format("Starting and ending the launch takes {} of the time. Give each launch more work.",
                           Percent(1 - working / estimate.microseconds));
    }
    const Column* busiest = nullptr;
    double busy = -1;
    double total = 0;
    const auto consider = [&](const CoreTimes& times, std::span<const Column> columns) {
        for (const Column& column : columns) {
            if (times.Of(column.pipe) > busy) {
                busiest = &column;
                busy = times.Of(column.pipe);
                total = times.total;
            }
        }
    };
    consider(estimate.cube, kCubeColumns);
    consider(estimate.vector, kVectorColumns);
    const bool transfers = busiest->pipe == Pipe::MTE2 || busiest->pipe == Pipe::MTE3 || busiest->pipe == Pipe::FIX;
    if (transfers && estimate.shareOfGmBandwidth > kSaturated) {
        return fmt::format("The cores take {} of GM's bandwidth. Read less, or reuse data while it is still in L2.",
                           Percent(estimate.shareOfGmBandwidth));
    }
    if (transfers && estimate.shareOfL2Bandwidth > kSaturated) {
        return fmt::format("The cores take {} of L2's bandwidth. Larger tiles load less.",
                           Percent(estimate.shareOfL2Bandwidth));
    }
    const bool computes = busiest->pipe == Pipe::M || busiest->pipe == Pipe::V;
    if (busy > (computes ? kSaturatedArithmetic : kSaturated) * (total - (running - working))) {
        return fmt::format(fmt::runtime(busiest->verdict), Percent(busy / total));
    }
    return fmt::format("The pipes wait for one another: the busiest, {}, works only {} of the time. More buffers "
                       "let them overlap.",
                       NameOf(busiest->pipe), Percent(busy / total));
}

std::string ColumnsText(const char* totalName, const CoreTimes& times, std::span<const Column> columns)
{
    if (times.cores == 0) {
        return {};
    }
    std::string text = fmt::format("  {:<22}{:>12.3f}\n", fmt::format("{}(us)", totalName), times.total);
    for (const Column& column : columns) {
        text += fmt::format("  {:<22}{:>12.3f}   {:<19}{:.3f}\n", fmt::format("{}_time(us)", column.name),
                            times.Of(column.pipe), fmt::format("{}_ratio", column.name), times.RatioOf(column.pipe));
    }
    return text;
}

void AddShares(std::vector<PipeShare>& shares, const CoreTimes& times, std::span<const Column> columns)
{
    for (const Column& column : columns.first(times.cores == 0 ? 0 : columns.size())) {
        shares.push_back({column.name, times.RatioOf(column.pipe)});
    }
}

// The resource that the work needs for longest, and how far the launch is from that.
std::string PeakText(const Estimate& estimate)
{
    using Share = std::pair<double, const char*>;
    const Share shares[] = {{estimate.shareOfCubePeak, "the cube cores' arithmetic"},
                            {estimate.shareOfVectorPeak, "the vector cores' arithmetic"},
                            {estimate.shareOfL2Bandwidth, "the traffic through L2"},
                            {estimate.shareOfGmBandwidth, "the traffic through GM"}};
    const auto [share, name] = *std::ranges::max_element(shares, {}, &Share::first);
    return share == 0
               ? ""
               : fmt::format("  At the chip's peak, {} would take {:.3f} us; the launch takes {:.2f} times that.\n",
                             name, share * estimate.microseconds, 1 / share);
}

std::string HintFor(Loss loss, const PublishedSpeeds& speeds)
{
    switch (loss) {
    case Loss::BankConflicts: return "UB bank conflicts. Move a source by 256 bytes, or pad a stride by one block";
    case Loss::ShortVectors: return "starting short vector instructions. Give each call more elements";
    case Loss::ScalarAccesses: return "scalar loads and stores before this line. Use vector calls or copies";
    case Loss::SmallTransfers: return "starting small copies. Move many rows, or 16 KiB, in one call";
    case Loss::NarrowRows: return fmt::format("short rows. Copy rows of {} bytes or more", speeds.l2LineBytes);
    case Loss::MisalignedRows:
        return fmt::format("misaligned rows. Start each at a multiple of {} bytes in GM", speeds.gmRowAlignment);
    case Loss::SameLines: return "cores that ask for the same lines at once. Stagger their order by the block's index";
    case Loss::WriteBacks: return "pushing results out of L2. Bypass it with SetL2CacheHint for data that is read once";
    case Loss::Refetches: return "data that L2 has dropped. Split the work into parts whose data fits in L2";
    }
    return {};
}

// Each notable loss, with the line that has most of it.
std::string HintsText(const Schedule& schedule, const Estimate& estimate, const ChargedLines& lines,
                      const PublishedSpeeds& speeds)
{
    struct Hint {
        Loss loss = {};
        double microseconds = 0;
        std::map<std::string, double> byLine;
    };
    std::array<Hint, kLossCount> hints;
    for (const auto& [key, cycles] : schedule.losses) {
        if (IsOfChip(key.first) && estimate.shareOfGmBandwidth < kSaturated) {
            continue; // GM has that time to spare
        }
        Hint& hint = hints[static_cast<size_t>(key.first)];
        hint.loss = key.first;
        hint.microseconds += cycles / speeds.cyclesPerMicrosecond;
        hint.byLine[lines.NameOf(key.second)] += cycles;
    }
    std::ranges::stable_sort(hints, std::greater{}, &Hint::microseconds);
    std::string text;
    for (const Hint& hint : std::span(hints).first(kHintsShown)) {
        if (hint.microseconds >= kNotable * schedule.microseconds) {
            const auto worst = std::ranges::max_element(hint.byLine, {}, [](const auto& line) { return line.second; });
            text += fmt::format("  {:>12.3f}  {}: {}\n", hint.microseconds, worst->first, HintFor(hint.loss, speeds));
        }
    }
    return text.empty() ? "" : "  To try, with the us that pipes lose to each:\n" + text;
}

} // namespace

std::string BottleneckOf(const Estimate& estimate, const Architecture& chip)
{
    std::string text = LimitOf(estimate);
    const bool hasCubes = estimate.cube.cores != 0;
    const CoreTimes& times = hasCubes ? estimate.cube : estimate.vector;
    const uint32_t available = chip.cubeCores * (hasCubes ? 1 : 2);
    if (times.cores < kSaturated * available) {
        text += fmt::format(" The launch uses {} of {} {} cores.", times.cores, available,
                            NameOf(hasCubes ? CoreKind::Cube : CoreKind::Vector));
    } else if (times.total < kSaturated * times.longest) {
        text += fmt::format(" The work is uneven: the average core runs {} as long as the slowest.",
                            Percent(times.total / times.longest));
    }
    return text;
}

LaunchEstimate ProfileOf(uint64_t launch, const Recording& recording, const Schedule& schedule, bool withSource)
{
    constexpr double kMegabyte = 1e6;
    const Architecture& chip = recording.grid.architecture;
    const Estimate estimate = Summarise(recording, schedule);
    std::string text =
        fmt::format("fractile: launch {} on {}, as estimated by a model (not a measurement)\n", launch, chip.version);
    text += fmt::format("  {:<22}{:>12.3f}\n", "Task Duration(us)", estimate.microseconds);
    text += fmt::format("  {:<22}{:>12}\n", "Block Num", recording.grid.blocks);
    text += ColumnsText("aicore_time", estimate.cube, kCubeColumns);
    text += ColumnsText("aiv_time", estimate.vector, kVectorColumns);
    if (estimate.cube.cores != 0) {
        text += fmt::format("  Cube: {:.1f}% of the chip's peak\n", 100 * estimate.shareOfCubePeak);
    }
    if (estimate.vector.cores != 0) {
        text += fmt::format("  Vector: {:.1f}% of the chip's peak\n", 100 * estimate.shareOfVectorPeak);
    }
    text += fmt::format("  Memory: {:.1f} MB through L2 ({} of its bandwidth), {:.1f} MB through GM ({})\n",
                        estimate.traffic.l2Bytes / kMegabyte, Percent(estimate.shareOfL2Bandwidth),
                        estimate.traffic.gmBytes / kMegabyte, Percent(estimate.shareOfGmBandwidth));
    const std::string bottleneck = BottleneckOf(estimate, chip);
    text += fmt::format("  Bottleneck: {}\n", bottleneck);
    text += PeakText(estimate);
    if (recording.HasOrigins()) {
        const ChargedLines lines(recording);
        text += HintsText(schedule, estimate, lines, recording.speeds->published);
        text += LinesText(recording, schedule, lines, withSource);
    }
    LaunchEstimate profile = {schedule.microseconds, text, bottleneck};
    AddShares(profile.pipes, estimate.cube, kCubeColumns);
    AddShares(profile.pipes, estimate.vector, kVectorColumns);
    return profile;
}

} // namespace fractile::timing
