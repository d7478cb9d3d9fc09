// Writes a timeline as Chrome trace JSON: a process for each core, and a thread for each pipe.
#include <cmath>
#include <iterator>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "device/timing/timeline.hpp"

namespace fractile::timing {
namespace {

constexpr uint32_t kLaunchProcess = 1;

uint32_t ProcessOf(const Track& track) { return (track.kind == CoreKind::Cube ? 1000 : 2000) + track.core; }
uint32_t ThreadOf(const Track& track) { return ProcessOf(track) * 10 + static_cast<uint32_t>(track.pipe); }

// Perfetto counts whole nanoseconds, and drops a slice that overlaps its neighbour by rounding.
double Rounded(double microseconds) { return std::round(microseconds * 1000) / 1000; }

class Writer {
public:
    template <class... Values>
    void Add(fmt::format_string<Values...> fields, Values&&... values)
    {
        text_ += text_.empty() ? "{" : ",\n{";
        fmt::format_to(std::back_inserter(text_), fields, std::forward<Values>(values)...);
        text_ += '}';
    }

    void Name(const char* what, uint32_t process, uint32_t thread, const std::string& name)
    {
        Add(R"("ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":"{}"}})", what, process, thread, name);
    }

    // A file's name can hold any bytes.
    const std::string& Quoted(const char* text)
    {
        const auto [found, isNew] = quoted_.try_emplace(text);
        if (isNew) {
            found->second = nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
        }
        return found->second;
    }

    const std::string& Text() const { return text_; }

private:
    std::string text_;
    std::unordered_map<const char*, std::string> quoted_;
};

} // namespace

std::string ChromeTrace(const Timeline& timeline)
{
    Writer writer;
    writer.Name("process", kLaunchProcess, kLaunchProcess, "launches (estimated time)");
    for (size_t index = 0; index < timeline.launches.size(); ++index) {
        const LaunchSlice& launch = timeline.launches[index];
        writer.Add(R"("ph":"X","name":"launch {0}","pid":{1},"tid":{1},"ts":{2:.3f},"dur":{3:.3f},)"
                   R"("args":{{"arch":{4},"blocks":{5},"blocks shown":{6}}})",
                   index + 1, kLaunchProcess, Rounded(launch.start), Rounded(launch.end) - Rounded(launch.start),
                   launch.architecture, launch.blocks, launch.blocksShown);
    }
    std::set<Track> tracks;
    for (const Slice& slice : timeline.slices) {
        const Track& track = slice.track;
        if (tracks.insert(track).second) {
            writer.Name("process", ProcessOf(track), ThreadOf(track),
                        fmt::format("{} core {}", NameOf(track.kind), track.core));
            writer.Name("thread", ProcessOf(track), ThreadOf(track), NameOf(track.pipe));
        }
        writer.Add(R"("ph":"X","name":{},"cat":"{}","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{{"source":{}}})",
                   writer.Quoted(slice.call), slice.waits ? "wait" : "work", ProcessOf(track), ThreadOf(track),
                   Rounded(slice.start), Rounded(slice.end) - Rounded(slice.start), writer.Quoted(slice.line->c_str()));
    }
    for (size_t id = 0; id < timeline.arrows.size(); ++id) {
        // Each end of an arrow binds to the slice that encloses it.
        const Slice& from = timeline.slices[timeline.arrows[id].from];
        const Slice& to = timeline.slices[timeline.arrows[id].to];
        const double arrival = std::max(Rounded(to.start), Rounded(to.end) - 0.001);
        const double departure = std::max(Rounded(from.start), std::min(Rounded(from.end), arrival) - 0.001);
        writer.Add(R"("ph":"s","name":"flag","cat":"flag","id":{},"pid":{},"tid":{},"ts":{:.3f})", id,
                   ProcessOf(from.track), ThreadOf(from.track), departure);
        writer.Add(R"("ph":"f","bp":"e","name":"flag","cat":"flag","id":{},"pid":{},"tid":{},"ts":{:.3f})", id,
                   ProcessOf(to.track), ThreadOf(to.track), arrival);
    }
    return R"({"displayTimeUnit":"ns","otherData":{"time":"estimated by Fractile's model, not measured"},)"
           "\n\"traceEvents\":[\n" +
           writer.Text() + "\n]}\n";
}

} // namespace fractile::timing
