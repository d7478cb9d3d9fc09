// A product as a plain loop over the documented offsets, and the Tensor API call that must give the same.
#pragma once

#include "lower/tensor/cube_support.hpp"

namespace fractile::test {

enum class Init : uint8_t { Zero, Accumulate, BiasRow, BiasMatrix, BiasTable };

struct Product {
    int64_t m;
    int64_t n;
    int64_t k;
    Init init = Init::Zero;
    bool gemv = false;
};

// No operand starts at 0, so an address that is dropped shows.
inline constexpr int64_t kLeftAt = 2048;
inline constexpr int64_t kRightAt = 1024;
inline constexpr int64_t kSumAt = 1088;
inline constexpr int64_t kBiasRowAt = 192;
inline constexpr int64_t kBiasMatrixAt = 20480;

inline constexpr Te::MmadTrait kMx = {0, false, false, true, Te::MmadType::MX};
inline constexpr Te::MmadTrait kGemv = {0, false, false, false, Te::MmadType::NORMAL};
inline constexpr Te::MmadTrait kFromBiasTable = {0, false, true, true, Te::MmadType::NORMAL};

// Values that every input type holds exactly, and whose sums are exact in any order.
inline double PutInput(Image& image, int64_t index, DataType type, std::mt19937& random)
{
    const int whole = static_cast<int>(random() % 7) - 3;
    const double value = IsInteger(type) ? whole : whole * 0.5;
    const uint32_t code = IsInteger(type) ? whole : Encode(type, value);
    const uint32_t bits = BitsOf(type);
    if (bits == 4) {
        const int shift = index % 2 == 0 ? 0 : 4;
        image.at(index / 2) = (image.at(index / 2) & ~(0xF << shift)) | (code & 0xF) << shift;
    } else {
        std::memcpy(&image.at(index * bits / 8), &code, bits / 8);
    }
    return value;
}

inline namespace FRACTILE_ARCH_NAMESPACE {

inline void ExpectProduct(const Product& product, DataType aType, DataType bType, bool mx, const CubeBody& body)
{
    const auto [m, n, k, init, gemv] = product;
    INFO(std::string(NameOf(aType)), " x ", std::string(NameOf(bType)), ": ", product.m, " x ", product.n, " x ",
         product.k, ", start ", static_cast<int>(product.init));
    std::mt19937 random(m * 10007 + n * 101 + k);
    const int64_t bits = BitsOf(aType);
    const int64_t c0 = 256 / bits;
    const int64_t rows = RoundUp(m, 16);
    const int64_t groups = k / 32;
    Memories before;
    before[Space::L0A] = Noise(32768, 1);
    before[Space::L0B] = Noise(32768, 2);
    before[Space::L0C] = Noise(40960, 3);
    before[Space::Bias] = Noise(1024, 4);

    const auto scaleOf = [&](Space space, int64_t operandAt, int64_t line, int64_t p) {
        if (!mx) {
            return 1.0;
        }
        const int64_t group = p / 32;
        const int exponent = static_cast<int>((line * 7 + group * 3 + operandAt) % 5) - 2;
        before[space].resize(4096, 0xFF);
        before[space].at(operandAt / 16 + line / 16 * 16 * groups + group / 2 * 32 + line % 16 * 2 + group % 2) =
            127 + exponent;
        return std::ldexp(1.0, exponent);
    };
    std::vector<double> a(m * k);
    std::vector<double> b(k * n);
    for (int64_t p = 0; p < k; ++p) {
        for (int64_t i = 0; i < m; ++i) {
            const int64_t nz = p / c0 * rows * c0 + i * c0 + p % c0;
            const int64_t zz = i / 16 * 16 * RoundUp(k, c0) + p / c0 * 16 * c0 + i % 16 * c0 + p % c0;
            const int64_t index = gemv ? p : FRACTILE_TARGET_ARCH == 2201 ? zz : nz;
            a[i * k + p] = PutInput(before[Space::L0A], kLeftAt * 8 / bits + index, aType, random) *
                           scaleOf(Space::ScaleA, kLeftAt, i, p);
        }
        for (int64_t j = 0; j < n; ++j) {
            const int64_t index = p / c0 * RoundUp(n, 16) * c0 + j * c0 + p % c0;
            b[p * n + j] = PutInput(before[Space::L0B], kRightAt * 8 / bits + index, bType, random) *
                           scaleOf(Space::ScaleB, kRightAt, j, p);
        }
    }

    const auto put = [&](Image& image, int64_t at, int64_t index, double value) {
        IsInteger(aType) ? Store(image, at / 4 + index, static_cast<int32_t>(value))
                         : Store(image, at / 4 + index, static_cast<float>(value));
    };
    const auto cellOf = [&](int64_t i, int64_t j) { return j / 16 * rows * 16 + i * 16 + j % 16; };
    std::vector<double> c(m * n);
    for (int64_t i = 0; i < m; ++i) {
        for (int64_t j = 0; j < n; ++j) {
            const double starts[] = {0, 100.0 + i - j, 200.0 + j, 300.0 - i + 2 * j, 400.0 - j};
            put(before[Space::L0C], kSumAt, cellOf(i, j), starts[1]);
            put(before[Space::Bias], init == Init::BiasTable ? 0 : kBiasRowAt, j,
                starts[init == Init::BiasTable ? 4 : 2]);
            put(before[Space::L0C], kBiasMatrixAt, cellOf(i, j), starts[3]);
            c[i * n + j] = starts[static_cast<int>(init)];
            for (int64_t p = 0; p < k; ++p) {
                c[i * n + j] += a[i * k + p] * b[p * n + j];
            }
        }
    }

    // The padding of C's fractals is unspecified afterwards, so the kernel clears it.
    Memories expected = before;
    for (int64_t i = 0; i < rows; ++i) {
        for (int64_t j = 0; j < RoundUp(n, 16); ++j) {
            put(expected[Space::L0C], kSumAt, cellOf(i, j), i < m && j < n ? c[i * n + j] : 0);
        }
    }
    ExpectChange(before, expected, [&](uint64_t gm) {
        body(gm);
        AscendC::PipeBarrier<PIPE_ALL>();
        for (int64_t i = 0; i < rows && CurrentCore().kind == CoreKind::Cube; ++i) {
            for (int64_t j = i < product.m ? product.n : 0; j < RoundUp(product.n, 16); ++j) {
                Element({Space::L0C, static_cast<uint64_t>(kSumAt + cellOf(i, j) * 4)}, ScalarUse::Write) = 0;
            }
        }
    });
}

using LeftPattern = std::conditional_t<FRACTILE_TARGET_ARCH == 2201, Te::ZZLayoutPtn, Te::NZLayoutPtn>;

template <class A, class B = A, const Te::MmadTrait& kTrait = Te::DEFAULT_MMAD_TRAIT>
void CheckProduct(const Product& product)
{
    using Sum = std::conditional_t<IsInteger(kDataTypeOf<A>), int32_t, float>;
    ExpectProduct(product, kDataTypeOf<A>, kDataTypeOf<B>, kTrait.mmadType == Te::MmadType::MX, [&](uint64_t) {
        const auto [m, n, k, init, gemv] = product;
        const auto a = TensorAt<Te::Location::L0A, A, LeftPattern>(kLeftAt, m, k);
        const auto b = TensorAt<Te::Location::L0B, B, Te::ZNLayoutPtn>(kRightAt, k, n);
        const auto c = AccumulatorAt<Sum>(kSumAt, m, n);

        // A bias argument wins over cmatrixInitVal.
        const bool fromZero = init != Init::Accumulate && init != Init::BiasTable;
        const auto atom =
            Te::MakeMmad(Te::MmadOperation{}, HolderOf<kTrait>{}).with(Te::MmadParams(m, n, k, 0, fromZero));
        if (init != Init::BiasRow && init != Init::BiasMatrix) {
            Te::Mmad(atom, c, a, b);
        } else if constexpr (kDataTypeOf<A> != DataType::Int4) {
            init == Init::BiasRow
                ? Te::Mmad(atom, c, a, b, TensorAt<Te::Location::BIAS, Sum, Te::NDLayoutPtn>(kBiasRowAt, 1, n))
                : Te::Mmad(atom, c, a, b, AccumulatorAt<Sum>(kBiasMatrixAt, m, n));
        }
    });
}

// Seeded ragged sizes, with each way to start.
template <class A, class B = A, const Te::MmadTrait& kTrait = Te::DEFAULT_MMAD_TRAIT>
void CheckProducts()
{
    std::mt19937 random(static_cast<int>(kDataTypeOf<A>) * 31 + static_cast<int>(kDataTypeOf<B>));
    const auto upTo = [&](int64_t most) { return static_cast<int64_t>(random() % most) + 1; };
    for (const Init init : {Init::Zero, Init::Accumulate, Init::BiasRow, Init::BiasMatrix}) {
        if (kDataTypeOf<A> != DataType::Int4 || init <= Init::Accumulate) {
            const int64_t k = kTrait.mmadType == Te::MmadType::MX ? 64 * upTo(3) : upTo(100);
            CheckProduct<A, B, kTrait>({1 + upTo(45), upTo(60), k, init});
        }
    }
}

// The product of two single floats.
inline float ProductOf(float a, float b, const std::function<void()>& setModes)
{
    Memories memories;
    for (const Space space : {Space::L0A, Space::L0B, Space::L0C}) {
        memories[space] = Image(space == Space::L0C ? 64 : 1024);
    }
    Store(memories[Space::L0A], 0, a);
    Store(memories[Space::L0B], 0, b);
    const Outcome outcome = RunOn(memories, [&](uint64_t) {
        setModes();
        Te::Mmad(Te::MakeMmad(Te::MmadOperation{}).with({1, 1, 1, 0, true}), AccumulatorAt<float>(0, 1, 1),
                 TensorAt<Te::Location::L0A, float, LeftPattern>(0, 1, 1),
                 TensorAt<Te::Location::L0B, float, Te::ZNLayoutPtn>(0, 1, 1));
    });
    CHECK(outcome.text == "");
    CHECK(Load<float>(memories[Space::L0A], 0) == a);
    return Load<float>(memories[Space::L0C], 0);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::test
