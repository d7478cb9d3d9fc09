// Draws a timeline as SVG: a row for each pipe, and a bar for each instruction.
#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "device/report/xml.hpp"
#include "device/timing/timeline.hpp"

namespace fractile::timing {
namespace {

constexpr double kLeft = 150;
constexpr double kPlotWidth = 740;
constexpr double kWidth = kLeft + kPlotWidth + 70;
constexpr double kTop = 58;
constexpr double kRowHeight = 28;
constexpr double kBarHeight = 20;

// Bars are joined while they are narrower than this many pixels, and less than half as far apart.
constexpr double kNarrowestBar = 1.5;

struct PipeStyle {
    Pipe pipe;
    const char* colour;
};

// In the order in which data flows.
constexpr PipeStyle kRows[] = {{Pipe::MTE2, "#0072b2"}, {Pipe::MTE1, "#56b4e9"}, {Pipe::M, "#d55e00"},
                               {Pipe::FIX, "#009e73"},  {Pipe::V, "#e69f00"},    {Pipe::MTE3, "#cc79a7"}};

using Bars = std::vector<const Slice*>;

// 1, 2 or 5 times a power of ten, which gives at most 10 ticks.
double TickStep(double duration)
{
    const double power = std::pow(10, std::floor(std::log10(duration / 10)));
    for (const double factor : {1, 2, 5}) {
        if (duration / (factor * power) <= 10) {
            return factor * power;
        }
    }
    return 10 * power;
}

std::string Axis(const Timeline& timeline, double scale, double bottom)
{
    std::string svg;
    const double duration = timeline.launches.back().end;
    const double step = TickStep(duration);
    for (int tick = 0; tick * step <= duration; ++tick) {
        svg += fmt::format(R"(<path d="M{0:.1f} {1}V{2}" stroke="#e2e2e2"/>)"
                           R"(<text x="{0:.1f}" y="{3}" text-anchor="middle">{4:g}</text>)"
                           "\n",
                           kLeft + tick * step * scale, kTop, bottom + 4, bottom + 18, tick * step);
    }
    for (size_t index = 0; index < timeline.launches.size(); ++index) {
        const LaunchSlice& launch = timeline.launches[index];
        const double width = (launch.end - launch.start) * scale;
        if (width < kNarrowestBar) {
            continue;
        }
        svg += fmt::format(R"(<path d="M{:.1f} {}V{}" stroke="#777" stroke-dasharray="3"/>)",
                           kLeft + launch.end * scale, kTop - 18, bottom);
        const std::string label = fmt::format("launch {} on {}: {:.1f} µs, block 0 of {}", index + 1,
                                              launch.architecture, launch.end - launch.start, launch.blocks);
        const std::string shown = width > 280 ? label : width > 24 ? std::to_string(index + 1) : "";
        svg +=
            fmt::format("<text x=\"{:.1f}\" y=\"{}\">{}</text>\n", kLeft + launch.start * scale + 4, kTop - 6, shown);
    }
    return svg + fmt::format(R"(<text x="{}" y="{}" text-anchor="end">µs</text>)"
                             R"(<text x="{}" y="{}" text-anchor="end">busy</text>)"
                             "\n",
                             kLeft - 14, bottom + 18, kWidth - 16, kTop - 6);
}

std::string Row(const Track& track, const char* colour, const Bars& bars, double scale, double top)
{
    std::string svg = fmt::format("<g fill=\"{}\">\n", colour);
    double busy = 0;
    for (size_t index = 0; index < bars.size();) {
        const Slice& first = *bars[index];
        double end = first.start;
        do {
            busy += bars[index]->end - bars[index]->start;
            end = bars[index++]->end;
        } while (index < bars.size() && (end - first.start) * scale < kNarrowestBar &&
                 (bars[index]->start - end) * scale < kNarrowestBar / 2);
        // A hairline between wide bars shows where one instruction ends and the next begins.
        const double width = (end - first.start) * scale;
        svg += fmt::format(R"(<rect x="{:.2f}" y="{}" width="{:.2f}" height="{}"><title>{} at {}</title></rect>)"
                           "\n",
                           kLeft + first.start * scale, top + (kRowHeight - kBarHeight) / 2,
                           width > 3 * kNarrowestBar ? width - 0.6 : std::max(width, 0.3), kBarHeight,
                           report::EscapedXml(first.call), report::EscapedXml(*first.line));
    }
    return svg + fmt::format(R"(</g><text x="16" y="{0}">{1} {2}</text>)"
                             R"(<text x="{3}" y="{0}" text-anchor="end" font-weight="bold">{4}</text>)"
                             R"(<text x="{5}" y="{0}" text-anchor="end">{6:.0f}%</text>)"
                             "\n",
                             top + kRowHeight / 2 + 4, NameOf(track.kind), track.core, kLeft - 14, NameOf(track.pipe),
                             kWidth - 16, 100 * busy * scale / kPlotWidth);
}

} // namespace

std::string TimelinePicture(const Timeline& timeline)
{
    std::map<std::pair<CoreKind, uint32_t>, std::map<Pipe, Bars>> cores;
    for (const Slice& slice : timeline.slices) {
        if (!slice.waits) {
            cores[{slice.track.kind, slice.track.core}][slice.track.pipe].push_back(&slice);
        }
    }
    const double scale = kPlotWidth / timeline.launches.back().end;
    std::string rows;
    double bottom = kTop;
    for (auto& [core, pipes] : cores) {
        for (const PipeStyle& style : kRows) {
            if (Bars& bars = pipes[style.pipe]; !bars.empty()) {
                std::ranges::stable_sort(bars, {}, &Slice::start);
                rows += Row({core.first, core.second, style.pipe}, style.colour, bars, scale, bottom);
                bottom += kRowHeight;
            }
        }
    }
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
        R"(font-family="sans-serif" font-size="12" fill="#222">)"
        "\n"
        R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
        R"(<text x="16" y="24" font-size="14" font-weight="bold">Pipes over time, as estimated by a model</text>)"
        "\n{2}{3}</svg>\n",
        kWidth, bottom + 30, Axis(timeline, scale, bottom), rows);
}

} // namespace fractile::timing
