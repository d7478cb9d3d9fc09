// Adds up work and stalls by line, as means over the cores of each kind.
#include "device/timing/line_report.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <fractile/arch/speeds.hpp>

#include "device/report/source_paths.hpp"

namespace fractile::timing {
namespace {

constexpr size_t kLinesShown = 5;
constexpr int kLinesOfContext = 2;

// What a pipe does at some line: it works, or waits for another.
struct Activity {
    CoreKind kind;
    Pipe pipe;
    bool waits;
    Pipe awaitedPipe = Pipe::S; // its own, for a barrier over all pipes
    bool awaitsOtherCore = false;

    auto operator<=>(const Activity&) const = default; // NOLINT(modernize-use-nullptr): the 0 is the compiler's

    std::string Text() const
    {
        const std::string subject = fmt::format("{} of a {} core", NameOf(pipe), NameOf(kind));
        const std::string awaited = awaitsOtherCore       ? fmt::format("{} of another core", NameOf(awaitedPipe))
                                    : pipe == awaitedPipe ? "every pipe"
                                                          : NameOf(awaitedPipe);
        return waits ? fmt::format("{} waits for {}", subject, awaited) : subject;
    }
};

using Charges = std::map<std::pair<const report::Site*, Activity>, double>; // in microseconds

void AddCharges(Charges& charges, const Recording& recording, const Schedule& schedule, uint32_t core)
{
    const CoreRecording& recorded = recording.cores[core];
    const CoreKind kind = recording.grid.KindOf(core);
    const double scale = 1 / (recording.speeds->published.cyclesPerMicrosecond * recording.grid.CoresInUse(kind));
    std::array<double, kPipeCount> freeAt;
    freeAt.fill(schedule.cores[core].life.start);
    for (uint32_t index = 0; index < recorded.events.size(); ++index) {
        const Event& event = recorded.events[index];
        const Span& span = schedule.cores[core].spans[index];
        const report::Site* site = recorded.origins[index].site;
        double& pipeFreeAt = freeAt[static_cast<size_t>(event.pipe)];
        const double idleSince = std::exchange(pipeFreeAt, std::max(pipeFreeAt, span.end));
        if (event.MovesData()) {
            charges[{site, {kind, event.pipe, false}}] += (span.end - span.start) * scale;
        }
        if (event.scalarAccesses != 0) {
            charges[{site, {kind, Pipe::S, false}}] += event.scalarAccesses * recording.speeds->fitted.access * scale;
        }
        const double stalled = event.MovesData() ? span.start - idleSince : span.end - span.start;
        if (stalled <= 0 || (event.firstWait == kNone && event.kind != Event::Kind::BarrierOfAll)) {
            continue;
        }
        const Wait* wait = LastAwaited(recording, schedule, core, index);
        const Pipe awaited = wait != nullptr ? recording.cores[wait->core].events[wait->event].pipe : event.pipe;
        charges[{site, {kind, event.pipe, true, awaited, wait != nullptr && wait->core != core}}] += stalled * scale;
    }
}

std::string RankingText(const char* title, const Charges& charges, const ChargedLines& lines, bool ofWaits)
{
    std::map<std::string, double> byLine;
    for (const auto& [key, microseconds] : charges) {
        if (const auto& [site, activity] = key; activity.waits == ofWaits) {
            byLine[fmt::format("{}: {}", lines.NameOf(site), activity.Text())] += microseconds;
        }
    }
    std::vector<std::pair<std::string, double>> longest(byLine.begin(), byLine.end());
    std::ranges::stable_sort(longest, std::greater{}, [](const auto& line) { return line.second; });
    longest.resize(std::min(longest.size(), kLinesShown));

    std::string text = longest.empty() ? "" : fmt::format("  {}, in us for each core:\n", title);
    for (const auto& [line, microseconds] : longest) {
        text += fmt::format("  {:>12.3f}  {}\n", microseconds, line);
    }
    return text;
}

struct LineFigures {
    double work = 0;
    double stalls = 0;
    std::set<Pipe> pipes;

    std::string Text() const
    {
        const auto figure = [](double value) { return value == 0 ? "" : fmt::format("{:.3f}", value); };
        std::string names;
        for (const Pipe pipe : pipes) {
            names += fmt::format("{}{}", names.empty() ? "" : ",", NameOf(pipe));
        }
        return fmt::format("{:>12}{:>12}  {:<16}", figure(work), figure(stalls), names);
    }
};

// A file that cannot be read still gives its figures and the numbers of their lines.
std::string FileText(const std::string& name, const std::map<int, LineFigures>& figures)
{
    std::vector<std::string> source;
    std::ifstream file(report::FullPathOf(name));
    for (std::string line; std::getline(file, line);) {
        source.push_back(std::move(line));
    }
    std::string text = fmt::format("  {:>12}{:>12}  {:<16}{}\n", "work(us)", "stalls(us)", "pipes", name);
    int next = 0;
    for (const auto& [charged, unused] : figures) {
        const int first = std::max({std::min(charged - kLinesOfContext, static_cast<int>(source.size()) + 1), next, 1});
        text += next != 0 && first > next ? fmt::format("  {:>47}\n", "...") : "";
        for (next = first; next <= charged + kLinesOfContext; ++next) {
            const auto found = figures.find(next);
            const bool isKnown = next <= std::ssize(source);
            if (isKnown || found != figures.end()) {
                text += fmt::format("  {}{:>5}  {}", (found != figures.end() ? found->second : LineFigures{}).Text(),
                                    next, isKnown ? source[next - 1] : "");
                text.erase(text.find_last_not_of(" \t\r") + 1).push_back('\n');
            }
        }
    }
    return text;
}

std::string SourceText(const Charges& charges, const ChargedLines& lines)
{
    std::map<std::string, std::map<int, LineFigures>> files;
    for (const auto& [key, microseconds] : charges) {
        const auto& [site, activity] = key;
        if (const SourceLine& line = lines.Of(site); !line.file.empty()) {
            LineFigures& figures = files[line.file][line.line];
            (activity.waits ? figures.stalls : figures.work) += microseconds;
            figures.pipes.insert(activity.pipe);
        }
    }
    std::string text;
    for (const auto& [name, figures] : files) {
        text += FileText(name, figures);
    }
    return text;
}

} // namespace

std::string LinesText(const Recording& recording, const Schedule& schedule, const ChargedLines& lines, bool withSource)
{
    Charges charges;
    for (uint32_t core = 0; core < recording.cores.size(); ++core) {
        AddCharges(charges, recording, schedule, core);
    }
    return RankingText("Most work", charges, lines, false) + RankingText("Longest stalls", charges, lines, true) +
           (withSource ? SourceText(charges, lines) : "");
}

} // namespace fractile::timing
