// The libraries that Fractile is timed against.
#include "bench/peers.hpp"

#include <map>
#include <memory>

#include <fmt/format.h>
#include <unistd.h>

#if FRACTILE_HAS_OPENBLAS
#include <cblas.h>
#endif
#if FRACTILE_HAS_ONEDNN
#include <dnnl.h>
#include <dnnl_debug.h>
#endif

#include <fractile/runtime/options.hpp>

#include "host.hpp"

namespace fractile::bench {
namespace {

// A task that calls multiply(c, a, b) for each batch. The matrices lie in GM, so that both sides get huge pages.
template <class Input, class Sum, class Multiply>
Task OnOwnMatrices(const GemmShape& shape, Multiply multiply)
{
    using example::Buffer;
    TheDevice();
    const auto random = [&](int64_t count, uint32_t seed) {
        return std::make_shared<Buffer<Input>>(example::Random<Input>(shape.batches * count, -4, 4, seed));
    };
    return [=, a = random(shape.m * shape.k, 1), b = random(shape.k * shape.n, 2),
            c = std::make_shared<Buffer<Sum>>(shape.batches * shape.m * shape.n)] {
        for (int64_t i = 0; i < shape.batches; ++i) {
            multiply(c->Data() + i * shape.m * shape.n, a->Data() + i * shape.m * shape.k,
                     b->Data() + i * shape.k * shape.n);
        }
    };
}

[[maybe_unused]] Task Missing(const char* package)
{
    fmt::print("  skipped: install {} and configure the build again\n", package);
    return {};
}

} // namespace

#if FRACTILE_HAS_OPENBLAS
namespace {

InstructionSet OpenBlasInstructionSet()
{
    using enum InstructionSet;
    const std::map<std::string, InstructionSet> cores = {
        {"Haswell", Avx2}, {"Zen", Avx2}, {"SkylakeX", Avx512}, {"Cooperlake", Avx512}, {"SapphireRapids", Avx512}};
    const auto core = cores.find(openblas_get_corename());
    return core != cores.end() ? core->second : IsAvailable(Neon) ? Neon : Reference;
}

} // namespace

Task OpenBlasSgemm(const GemmShape& shape, int threads)
{
    return OnOwnMatrices<float, float>(shape, [=](float* c, const float* a, const float* b) {
        openblas_set_num_threads(threads);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, shape.columnMajorB ? CblasTrans : CblasNoTrans, shape.m, shape.n,
                    shape.k, 1, a, shape.k, b, shape.columnMajorB ? shape.k : shape.n, 0, c, shape.n);
    });
}
#else
Task OpenBlasSgemm(const GemmShape&, int) { return Missing("libopenblas-dev"); }
#endif

#if FRACTILE_HAS_ONEDNN
Task OneDnnInt8Gemm(const GemmShape& shape)
{
    return OnOwnMatrices<int8_t, int32_t>(shape, [=](int32_t* c, const int8_t* a, const int8_t* b) {
        const int32_t offset = 0;
        Verify(dnnl_gemm_s8s8s32('N', shape.columnMajorB ? 'T' : 'N', 'F', shape.m, shape.n, shape.k, 1, a, shape.k, 0,
                                 b, shape.columnMajorB ? shape.k : shape.n, 0, 0, c, shape.n, &offset) == dnnl_success,
               "oneDNN refused its product");
    });
}
#else
Task OneDnnInt8Gemm(const GemmShape&) { return Missing("libdnnl-dev"); }
#endif

void PreparePeers([[maybe_unused]] char* argv[])
{
    [[maybe_unused]] const InstructionSet ours = CurrentOptions().instructionSet;
#if FRACTILE_HAS_OPENBLAS
    // On a CPU newer than itself OpenBLAS falls back to slow kernels, and it reads this variable only as it loads.
    if ((ours == InstructionSet::Avx2 || ours == InstructionSet::Avx512) && ours != OpenBlasInstructionSet() &&
        std::getenv("OPENBLAS_CORETYPE") == nullptr) {
        setenv("OPENBLAS_CORETYPE", ours == InstructionSet::Avx2 ? "Haswell" : "SkylakeX", 1);
        execv(argv[0], argv);
    }
#endif
#if FRACTILE_HAS_ONEDNN
    if (ours == InstructionSet::Avx2 && ours != BestInstructionSet()) {
        dnnl_set_max_cpu_isa(dnnl_cpu_isa_avx2);
    }
#endif
}

const example::Device& TheDevice()
{
    static const example::Device kDevice;
    return kDevice;
}

std::string DescribeInstructionSets()
{
    std::string openBlas = "not installed";
    std::string oneDnn = openBlas;
#if FRACTILE_HAS_OPENBLAS
    const InstructionSet set = OpenBlasInstructionSet();
    const bool forced = std::getenv("OPENBLAS_CORETYPE") != nullptr;
    openBlas = fmt::format("{} ({}, {})", set == InstructionSet::Reference ? "other" : NameOf(set),
                           openblas_get_corename(), forced ? "set through OPENBLAS_CORETYPE" : "its own choice");
#endif
#if FRACTILE_HAS_ONEDNN
    oneDnn = dnnl_cpu_isa2str(dnnl_get_effective_cpu_isa());
#endif
    return fmt::format("Fractile: {}. OpenBLAS: {}. oneDNN: {}.", NameOf(CurrentOptions().instructionSet), openBlas,
                       oneDnn);
}

} // namespace fractile::bench
