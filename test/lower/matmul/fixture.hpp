// Typed tensors and small tilings for the tests of the Matmul object.
#pragma once

#include <algorithm>

#include <fractile/matmul.hpp>

#include "lower/matmul/plain.hpp"
#include "support/device.hpp"

namespace fractile::test {

using AscendC::GlobalTensor;
using AscendC::LocalTensor;
using AscendC::MatmulClient;
using AscendC::MatmulImpl;
using AscendC::MatmulType;
using AscendC::TPosition;

using Halves = MatmulType<TPosition::GM, CubeFormat::ND, half>;
using Floats = MatmulType<TPosition::GM, CubeFormat::ND, float>;
using FloatsInUb = MatmulType<TPosition::VECIN, CubeFormat::ND, float>;
using Shared = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NONE, true>;
using NoCallbacks = AscendC::MatmulCallBackFunc<>;
using Plain = MatmulImpl<Halves, Halves, Floats>;

inline LocalTensor<float> Ub(uint32_t offset = 0) { return {TPosition::VECIN, offset, 16384}; }

// A matrix in GM.
template <class Element>
class Stored {
public:
    Stored(int64_t rows, int64_t columns) : Stored(Matrix{rows, columns}) {}
    explicit Stored(const Matrix& matrix, CubeFormat format = CubeFormat::ND)
        : host(matrix), bytes_(matrix.values.size() * sizeof(Element))
    {
        Store(bytes_.Data(), kDataTypeOf<Element>, format, matrix);
    }

    GlobalTensor<Element> Tensor(int64_t offset = 0) const
    {
        GlobalTensor<Element> tensor;
        tensor.SetGlobalBuffer(reinterpret_cast<Element*>(bytes_.Data()), host.values.size());
        return tensor[offset];
    }

    // What GM holds now, as ND.
    Matrix Now() const
    {
        return Generate(host.rows, host.columns, [&](int64_t row, int64_t column) {
            return Take(bytes_.Data(), kDataTypeOf<Element>, row * host.columns + column);
        });
    }

    const Matrix host;

private:
    Gm<uint8_t> bytes_;
};

// One block, in tiles of 32 x 32 x 32 with two buffers of each kind.
inline TCubeTiling SmallTiling(int32_t m, int32_t n, int32_t k)
{
    TCubeTiling tiling;
    tiling.usedCoreNum = tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = 1;
    tiling.M = tiling.singleCoreM = m;
    tiling.N = tiling.singleCoreN = n;
    tiling.Ka = tiling.Kb = tiling.singleCoreK = k;
    tiling.baseM = tiling.baseN = tiling.baseK = 32;
    tiling.depthA1 = tiling.depthB1 = tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 2;
    return tiling;
}

// The tensors of C = A x B + bias, and a tiling for them.
template <class Input = half, class Output = float>
struct Problem {
    Problem(int32_t m, int32_t n, int32_t k)
        : a(Integers(m, k, 3, 1)), b(Integers(k, n, 3, 2)), bias(Integers(1, n, 50, 3)), c(m, n),
          tiling(SmallTiling(m, n, k))
    {
    }

    template <class Object>
    void Bind(Object& object) const
    {
        object.Init(&tiling);
        object.SetTensorA(a.Tensor());
        object.SetTensorB(b.Tensor());
        if (tiling.isBias != 0) {
            object.SetBias(bias.Tensor());
        }
    }

    Matrix Expected() const { return Product(a.host, b.host, tiling.isBias != 0 ? &bias.host : nullptr); }

    Stored<Input> a, b;
    Stored<typename AscendC::GetMmDstType<Input>::Type> bias;
    Stored<Output> c;
    TCubeTiling tiling;
};

// One block of a mixed kernel. Each vector core calls `body` with an object that has the problem's tensors.
template <class Object, class Tensors, class Body>
Outcome RunServed(KernelKind kind, const Tensors& problem, const Body& body)
{
    return Run(kind, 1, [&] {
        Object object;
        REGIST_MATMUL_OBJ(nullptr, GetSysWorkSpacePtr(), object);
        problem.Bind(object);
        body(object);
    });
}

inline void CheckEqual(const Matrix& got, const Matrix& wanted)
{
    REQUIRE(got.values.size() == wanted.values.size());
    const auto [one, other] = std::ranges::mismatch(got.values, wanted.values);
    if (one != got.values.end()) {
        const int64_t index = one - got.values.begin();
        FAIL_CHECK("row " << index / got.columns << ", column " << index % got.columns << " is " << *one << ", not "
                          << *other);
    }
}

// `rows` x `columns` values that lie packed from `offset` on.
inline Matrix PackedAt(const Matrix& buffer, int64_t offset, int64_t rows, int64_t columns)
{
    return Generate(rows, columns, [&](int64_t i, int64_t j) { return buffer.values[offset + i * columns + j]; });
}

// The real extent of a tile of 32 x 32.
inline Matrix TileOf(const Matrix& c, int64_t row, int64_t column)
{
    return Part(c, 32 * row, 32 * column, std::min<int64_t>(32, c.rows - 32 * row),
                std::min<int64_t>(32, c.columns - 32 * column));
}

constexpr MatmulConfig Edited(MatmulConfig config, void (*edit)(MatmulConfig&))
{
    edit(config);
    return config;
}

} // namespace fractile::test
