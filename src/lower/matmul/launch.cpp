// A cube-only kernel round the Matmul engine, and its launch.
#include "lower/matmul/launch.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <vector>

#include <fmt/format.h>

#include <fractile/matmul/engine.hpp>
#include <fractile/matmul/policies.hpp>
#include <fractile/runtime/acl.hpp>
#include <fractile/runtime/launch.hpp>
#include <fractile/tiling/rules.hpp>

#include "lower/matmul/client/limits.hpp"
#include "lower/matmul/storage.hpp"
#include "lower/tiling/describe.hpp"

namespace fractile {
namespace {

using AscendC::TPosition;
using Tensors = MatmulTensors<void*>;

constexpr double kLargestTensorElements = 1e12;

// Replaces each option that needs vector cores with the nearest one that does not.
TilingCase ForCubeAlone(TilingCase product)
{
    if (product.HasSplitPolicy()) {
        product.policy = PolicyKind::Default;
    }
    product.config.doNorm = product.config.doNorm || product.config.doIBShareNorm;
    product.config.doIBShareNorm = false;
    for (OperandType* operand : {&product.a, &product.b, &product.c, &product.bias}) {
        operand->position = operand->scalePosition = TPosition::GM;
    }
    return product;
}

void RequireRunnable(const TilingCase& product)
{
    const TCubeTiling& tiling = product.tiling;
    if (!product.Chip().RunsKernels()) {
        throw std::invalid_argument(fmt::format("kernels run on 2201 and 3510, not on {}", product.architecture));
    }
    if (const Violations violations = CheckTiling(product); violations.HasErrorInKernel()) {
        throw std::invalid_argument("the tiling cannot run:" + Describe(violations));
    }
    if (!SupportsInputs(product) || !SupportsOutput(product)) {
        throw std::invalid_argument(SupportsInputs(product) ? FRACTILE_MATMUL_OUTPUTS : FRACTILE_MATMUL_INPUTS);
    }
    if (const char* objection = ObjectionToOptions(ForCubeAlone(product), false)) {
        throw std::invalid_argument(objection);
    }
    if (tiling.usedCoreNum < 1 || tiling.usedCoreNum > UINT16_MAX) {
        throw std::invalid_argument(fmt::format("usedCoreNum is {}; it must be in 1..65535", tiling.usedCoreNum));
    }
    const double m = std::max(tiling.M, tiling.singleCoreM);
    const double n = std::max(tiling.N, tiling.singleCoreN);
    const double k = std::max({tiling.Ka, tiling.Kb, tiling.singleCoreK});
    const double matrices = product.Batched() ? 1.0 * tiling.usedCoreNum * std::max(tiling.BatchNum, 1) : 1;
    if (std::max({m * k, k * n, m * n}) * matrices > kLargestTensorElements) {
        throw std::invalid_argument(fmt::format("a tensor may have at most {:g} elements", kLargestTensorElements));
    }
}

int64_t ProductsOfCore(const TilingCase& product) { return std::max(product.tiling.BatchNum, 1); }

// The case as the kernel runs it, with its tensors at address 0.
MatmulContext ContextOf(const TilingCase& given)
{
    MatmulContext context;
    TilingCase& product = context.product = ForCubeAlone(given);
    for (OperandType* operand : {&product.a, &product.b, &product.c, &product.bias}) {
        operand->layout = given.Batched() ? LayoutMode::NORMAL : LayoutMode::NONE;
    }
    product.config.intrinsicsCheck = true; // the planner leaves it to the kernel
    const bool transposes[] = {product.a.transposed, product.b.transposed,
                               product.a.scaleTransposed && product.a.scaleFormat != CubeFormat::NZ,
                               product.b.scaleTransposed || product.b.scaleFormat == CubeFormat::NZ};
    for (size_t input = 0; input < kMatmulInputCount; ++input) {
        context.inputs[input].transposed = transposes[input];
    }
    return product.Batched() ? ContextOfBatch(context) : context;
}

classic::View ViewAt(void* tensor, int64_t byteOffset)
{
    return classic::BytesAt(TPosition::GM, reinterpret_cast<uintptr_t>(tensor) + byteOffset, 0);
}

int64_t BytesOf(const StoredMatrix& matrix) { return DivideUp(matrix.Elements() * matrix.bits, 8); }

class Kernel {
public:
    Kernel(const MatmulContext& context, const Tensors& tensors, const MatmulModules& modules)
        : context_(context), tiling_(context.Tiling()), tensors_(tensors),
          engine_(Declared(context.product), MatmulDriver::CubeCore, modules)
    {
    }

    void Run()
    {
        engine_.Init(&tiling_);
        if (context_.product.Batched()) {
            ComputeBatch();
        } else {
            const int64_t down = DivideUp(tiling_.M, tiling_.singleCoreM);
            const int64_t across = DivideUp(tiling_.N, tiling_.singleCoreN);
            const int64_t blocks = down * across * DivideUp(Depth(), tiling_.singleCoreK);
            for (int64_t block = CurrentCore().block; block < blocks; block += CurrentCore().blockCount) {
                ComputeBlock(block % down * tiling_.singleCoreM, block / down % across * tiling_.singleCoreN,
                             block / down / across * tiling_.singleCoreK);
            }
        }
        engine_.End();
    }

private:
    static TilingCase Declared(TilingCase product)
    {
        product.tiling = UnsetTiling();
        return product;
    }

    int64_t Depth() const { return std::min(tiling_.Ka, tiling_.Kb); }

    void Bind(MatmulInput input, void* tensor, int64_t across, int64_t alongK)
    {
        const StoredWindow corner = StoredWindowOf(context_, input, {across, alongK});
        const isa::Address place = StoredInput(context_, input).At(corner.row, corner.column);
        engine_.Bind(input, ViewAt(tensor, static_cast<int64_t>(place.offset)), context_.Tensor(input).transposed);
    }

    void ComputeBlock(int64_t row, int64_t column, int64_t alongK)
    {
        const TilingCase& product = context_.product;
        engine_.SetSingleShape(static_cast<int32_t>(std::min<int64_t>(tiling_.singleCoreM, tiling_.M - row)),
                               static_cast<int32_t>(std::min<int64_t>(tiling_.singleCoreN, tiling_.N - column)),
                               static_cast<int32_t>(std::min<int64_t>(tiling_.singleCoreK, Depth() - alongK)));
        Bind(MatmulInput::A, tensors_.a, row, alongK);
        Bind(MatmulInput::B, tensors_.b, column, alongK);
        if (product.Scaled()) {
            Bind(MatmulInput::ScaleA, tensors_.scalesOfA, row, alongK);
            Bind(MatmulInput::ScaleB, tensors_.scalesOfB, column, alongK);
        }
        engine_.DisableBias();
        if (tiling_.isBias != 0 && alongK == 0 && !product.config.isPartialOutput) {
            engine_.BindBias(ViewAt(tensors_.bias, column * BitsOf(product.bias.type) / 8));
        }
        if (NeedsQuant(product)) {
            engine_.BindQuantVector(ViewAt(tensors_.quantWords, column * int64_t{sizeof(uint64_t)}));
        }
        const isa::Address place = StoredOutput(context_, {}).At(row, column);
        const bool adds = tiling_.singleCoreK < Depth() || product.config.isPartialOutput;
        const MatmulEngine::OutputTensor c = {ViewAt(tensors_.c, static_cast<int64_t>(place.offset)),
                                              static_cast<uint8_t>(adds ? isa::Atomic::Add : isa::Atomic::None)};
        if (!product.config.isPartialOutput) {
            engine_.ComputeBlock(c);
            return;
        }
        while (engine_.ComputeTile(false, true)) {
            engine_.StoreTile(c);
        }
    }

    void ComputeBatch()
    {
        const auto products = static_cast<int32_t>(ProductsOfCore(context_.product));
        const int64_t first = CurrentCore().block * products;
        for (const MatmulInput input : {MatmulInput::A, MatmulInput::B}) {
            engine_.Bind(input,
                         ViewAt(IsLeft(input) ? tensors_.a : tensors_.b, first * BytesOf(StoredInput(context_, input))),
                         context_.Tensor(input).transposed);
        }
        if (tiling_.isBias != 0) {
            engine_.BindBias(ViewAt(tensors_.bias, 0));
        }
        engine_.SetBatchNum(products, products);
        engine_.ComputeBatch({ViewAt(tensors_.c, first * BytesOf(StoredOutput(context_, {})))}, {}, false);
    }

    const MatmulContext& context_;
    const TCubeTiling& tiling_;
    const Tensors& tensors_;
    MatmulEngine engine_;
};

// No built-in module depends on the policy's template arguments.
template <template <const auto&, class...> class Policy>
void RunWith(const MatmulContext& context, const Tensors& tensors)
{
    using Any = AscendC::MatmulType<TPosition::GM, CubeFormat::ND, float>;
    PolicyModules<Policy<CFG_NORM, void, Any, Any, Any, Any>> policy;
    MatmulModules modules = policy.List();
    // The scales use the modules of their input, as with MatmulWithScalePolicy.
    for (const size_t data : {0, 1}) {
        modules.copyIn[data + 2] = modules.copyIn[data];
        modules.inBuffer[data + 2] = modules.inBuffer[data];
    }
    Kernel(context, tensors, modules).Run();
}

void RunCore(const MatmulContext& context, const Tensors& tensors)
{
    namespace policies = AscendC::Impl::Detail;
    switch (context.product.policy) {
    case PolicyKind::NBuffer33: return RunWith<policies::NBuffer33MatmulPolicy>(context, tensors);
    case PolicyKind::TrianUpper: return RunWith<policies::TrianUpperMatmulPolicy>(context, tensors);
    case PolicyKind::TrianLower: return RunWith<policies::TrianLowerMatmulPolicy>(context, tensors);
    default: return RunWith<policies::MatmulPolicy>(context, tensors);
    }
}

} // namespace

MatmulTensors<int64_t> TensorBytesOf(const TilingCase& given)
{
    RequireRunnable(given);
    const MatmulContext context = ContextOf(given);
    const TilingCase& product = context.product;
    const int64_t rowsOfBias = product.Batched() ? ProductsOfCore(product) : 1;
    const int64_t matrices = product.Batched() ? rowsOfBias * product.tiling.usedCoreNum : 1;
    const int64_t columns = RoundUp(int64_t{product.tiling.N}, kFractalLines);
    const auto scales = [&](MatmulInput input) { return product.Scaled() ? BytesOf(StoredInput(context, input)) : 0; };
    return {.a = matrices * BytesOf(StoredInput(context, MatmulInput::A)),
            .b = matrices * BytesOf(StoredInput(context, MatmulInput::B)),
            .c = matrices * BytesOf(StoredOutput(context, {})),
            .bias = product.tiling.isBias != 0 ? rowsOfBias * columns * BitsOf(product.bias.type) / 8 : 0,
            .scalesOfA = scales(MatmulInput::ScaleA),
            .scalesOfB = scales(MatmulInput::ScaleB),
            .quantWords = NeedsQuant(product) ? columns * int64_t{sizeof(uint64_t)} : 0};
}

void LaunchMatmul(const TilingCase& product, const Tensors& tensors)
{
    RequireRunnable(product);
    const MatmulContext context = ContextOf(product);
    detail::StageOn(product.architecture, KernelKind::Cube, [&] { RunCore(context, tensors); });
    Submit(product.tiling.usedCoreNum);
    aclrtSynchronizeStream(nullptr);
}

void LaunchMatmul(const TilingCase& product)
{
    std::vector<std::unique_ptr<void, aclError (*)(void*)>> owners;
    const auto allocate = [&](int64_t bytes) {
        void* tensor = nullptr;
        if (bytes != 0 && aclrtMalloc(&tensor, bytes, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) {
            throw std::invalid_argument(fmt::format("there is no room for a tensor of {} bytes", bytes));
        }
        return owners.emplace_back(tensor, &aclrtFree).get();
    };
    const MatmulTensors<int64_t> bytes = TensorBytesOf(product);
    LaunchMatmul(product, {allocate(bytes.a), allocate(bytes.b), allocate(bytes.c), allocate(bytes.bias),
                           allocate(bytes.scalesOfA), allocate(bytes.scalesOfB), allocate(bytes.quantWords)});
}

} // namespace fractile
