// Reads the rows, and scores predictions of them.
#include "device/timing/fit/published_runs.hpp"

#include <strings.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "tools/tune/tiling_search.hpp"

namespace fractile::test {
namespace {

double Median(std::vector<double> values)
{
    std::ranges::sort(values);
    return values.empty() ? 0 : (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

bool DifferOnlyInTiling(const PublishedRun& one, const PublishedRun& other)
{
    constexpr const char* kProduct[] = {"arch", "api", "dtype_in", "dtype_out", "m", "n", "k", "a_layout", "b_layout"};
    return std::ranges::all_of(kProduct, [&](const char* column) { return one.Text(column) == other.Text(column); });
}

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
    if (run.NotesSay("one scale load covers 4 data loads")) {
        tiling.mxTypePara = 0x01010404;
    }
    product.config.enUnitFlag = run.Number("unit_flag", product.config.enUnitFlag ? 1 : 0) != 0;
    return product;
}

} // namespace

double PublishedRun::Number(const char* column, double ifEmpty) const
{
    return Text(column).empty() ? ifEmpty : std::stod(Text(column));
}

bool PublishedRun::NotesSay(const char* phrase) const { return strcasestr(Text("notes").c_str(), phrase) != nullptr; }

DataType PublishedRun::TypeIn(const char* column) const
{
    static const std::map<std::string, DataType> types = {
        {"", DataType::Half},       {"half", DataType::Half},     {"bfloat16", DataType::BFloat16},
        {"float", DataType::Float}, {"mxfp8", DataType::Fp8E4M3}, {"mxfp4", DataType::Fp4E2M1}};
    return types.at(Text(column));
}

uint32_t PublishedRun::Shortening() const
{
    return Number("cores") == 1 && Number("base_m") * 64 < Number("m") ? 8 : 1;
}

timing::Recording PublishedRun::Record() const
{
    return Text("api") == "matmul-library" ? tune::RecordTiling(TilingOf(*this)) : RecordPipeline(*this);
}

double PublishedRun::MicrosecondsOf(const timing::Estimate& estimate) const
{
    const std::string& kind = Text("time_kind");
    const double ofCores = kind == "core_max" ? estimate.cube.longest : estimate.cube.total;
    return Shortening() * (kind.starts_with("core_") ? ofCores : estimate.microseconds);
}

std::vector<PublishedRun> PublishedRuns()
{
    std::vector<PublishedRun> runs;
    for (Row& row : ReadVectors("device-timings.tsv")) {
        if (row.at("config") != "suspect") {
            runs.emplace_back(std::move(row));
        }
    }
    return runs;
}

bool Accuracy::MeetsTargets() const
{
    return medianOfFull <= 0.08 && fullBeyond30Percent <= 3 && medianOfPartial <= 0.25 && pairsInOrder == pairs;
}

Accuracy AccuracyOf(const std::vector<Prediction>& predictions)
{
    std::vector<double> full;
    std::vector<double> partial;
    size_t pairs = 0;
    size_t pairsInOrder = 0;
    for (const Prediction& one : predictions) {
        (one.run->IsFull() ? full : partial).push_back(std::abs(one.Error()));
        for (const Prediction& other : predictions) {
            if (one.run->IsFull() && other.run->IsFull() && DifferOnlyInTiling(*one.run, *other.run) &&
                one.run->Number("time_us") > 1.1 * other.run->Number("time_us")) {
                ++pairs;
                pairsInOrder += one.microseconds > other.microseconds ? 1 : 0;
            }
        }
    }
    const size_t beyond = std::ranges::count_if(full, [](double error) { return error > 0.3; });
    return {Median(full), Median(partial), beyond, pairs, pairsInOrder};
}

} // namespace fractile::test
