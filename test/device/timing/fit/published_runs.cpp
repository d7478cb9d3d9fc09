// Reads the rows, and gives each to the kernel that it describes.
#include "device/timing/fit/published_runs.hpp"

#include <strings.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fractile/runtime/device.hpp>

#include "host/record.hpp"
#include "lower/matmul/launch.hpp"
#include "lower/tiling/planner.hpp"

namespace fractile::test {
namespace {

// The planner fills in what the row leaves open.
TilingCase TilingOf(const PublishedRun& run)
{
    const auto field = [&](const char* column, int32_t ifEmpty = kChoose) {
        return static_cast<int32_t>(run.Number(column, ifEmpty));
    };
    const bool scaled = run.Text("dtype_in").starts_with("mx");
    const int32_t m = field("m") / static_cast<int32_t>(run.Shortening());
    PlanRequest request = {
        .product =
            {.architecture = run.ArchitectureVersion(),
             .a = {.type = run.TypeIn("dtype_in"), .transposed = run.Text("a_layout") == "col", .scaled = scaled},
             .b = {.type = run.TypeIn("dtype_in"), .transposed = run.Text("b_layout") == "col", .scaled = scaled},
             .c = {.type = run.TypeIn("dtype_out")},
             .bias = {},
             .config = run.NotesSay("one base block per GM load") ? CFG_NORM : CFG_MDL,
             .policy = scaled ? PolicyKind::WithScale : PolicyKind::Default,
             .coreCount = field("cores"),
             .tiling = {}},
        .shape = {m, field("n"), field("k")},
        .block = {std::min(field("single_m"), m), field("single_n"), field("single_k")},
        .tile = {field("base_m"), field("base_n"), field("base_k")}};
    if (request.block.m != kChoose) {
        request.product.coreCount = DivideUp(m, request.block.m) * DivideUp(field("n"), request.block.n);
    }
    TilingCase product = Plan(request);
    TCubeTiling& tiling = product.tiling;
    tiling.stepKa = field("step_ka", tiling.stepKa);
    tiling.stepKb = field("step_kb", tiling.stepKb);
    tiling.depthA1 = field("depth_a1", tiling.depthA1);
    tiling.depthB1 = field("depth_b1", tiling.depthB1);
    if (scaled) {
        tiling.mxTypePara = 0x01010000 + 0x0101 * field("loads_per_scale_load");
    }
    product.staticTiling = run.NotesSay("compile-time tiling");
    product.config.enUnitFlag = run.Number("unit_flag", product.config.enUnitFlag ? 1 : 0) != 0;
    return product;
}

} // namespace

double PublishedRun::Number(const char* column, double ifEmpty) const
{
    return Text(column).empty() ? ifEmpty : std::stod(Text(column));
}

int64_t PublishedRun::Integer(const char* column, int64_t ifEmpty) const
{
    return Text(column).empty() ? ifEmpty : std::stoll(Text(column));
}

KindOfRun PublishedRun::Kind() const
{
    return !Text("kernel").empty() ? KindOfRun::Vector : !Text("epilogue").empty() ? KindOfRun::Fused : KindOfRun::Cube;
}

bool PublishedRun::NotesSay(const char* phrase) const { return strcasestr(Text("notes").c_str(), phrase) != nullptr; }

DataType PublishedRun::TypeIn(const char* column) const
{
    static const std::map<std::string, DataType> types = {
        {"", DataType::Half},       {"half", DataType::Half},     {"bfloat16", DataType::BFloat16},
        {"float", DataType::Float}, {"mxfp8", DataType::Fp8E4M3}, {"mxfp4", DataType::Fp4E2M1},
        {"int8", DataType::Int8},   {"int32", DataType::Int32}};
    return types.at(Text(column));
}

uint32_t PublishedRun::Shortening() const
{
    return Number("cores") == 1 ? Integer("m") / (8 * Integer("base_m")) : Integer("shorten", 1);
}

timing::Recording PublishedRun::Record(const timing::RecordingRequest& request) const
{
    Device device(ArchitectureVersion());
    const Device::Scope scope(device);
    if (Kind() == KindOfRun::Vector) {
        return RecordVectorKernel(*this, request);
    }
    return Text("api") == "matmul-library" ? timing::Record([&] { LaunchMatmul(TilingOf(*this)); }, request)
                                           : RecordPipeline(*this, request);
}

double PublishedRun::MicrosecondsOf(const timing::Estimate& estimate) const
{
    const std::string kind = Text("time_kind");
    if (kind == "vec") {
        return estimate.vector.Of(Pipe::V);
    }
    const double once = kind == "core_max"    ? estimate.cube.longest
                        : kind == "core_mean" ? estimate.cube.total
                                              : estimate.microseconds;
    return once +
           (Shortening() - 1) * (std::max(estimate.cube.longest, estimate.vector.longest) - estimate.startMicroseconds);
}

std::vector<PublishedRun> PublishedRuns()
{
    std::vector<PublishedRun> runs;
    for (const char* file : {"device-timings.tsv", "vector-timings.tsv"}) {
        for (Row& row : ReadVectors(file)) {
            if (row.at("config") != "suspect") {
                runs.emplace_back(std::move(row));
            }
        }
    }
    return runs;
}

const PublishedRun* RunBefore(const PublishedRun& after, std::span<const PublishedRun> runs)
{
    const auto found = std::ranges::find(runs, after.Text("before"), [](const auto& run) { return run.Text("id"); });
    return found != runs.end() ? &*found : nullptr;
}

double MedianOf(std::vector<double> values)
{
    std::ranges::sort(values);
    return values.empty() ? 0 : (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

} // namespace fractile::test
