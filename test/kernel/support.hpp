// Seeded matrices in GM, and their product by a plain loop.
#pragma once

#include <random>

#include <fractile/kernel.hpp>

#include "support/device.hpp"

namespace fractile::test {

struct Sizes {
    int64_t m, n, k;
};

// Small whole numbers keep every sum exact.
template <class T>
std::vector<T> Numbers(int64_t count, uint32_t seed)
{
    std::mt19937 engine(seed);
    std::vector<T> values(count);
    for (T& value : values) {
        value = static_cast<T>(static_cast<int>(engine() % 7) - 3);
    }
    return values;
}

// `a` and `b` give the element at a row and a column.
template <class Sum, class Left, class Right>
std::vector<Sum> PlainProduct(Sizes size, const Left& a, const Right& b)
{
    std::vector<Sum> c(size.m * size.n);
    for (int64_t cell = 0; cell < size.m * size.n; ++cell) {
        for (int64_t p = 0; p < size.k; ++p) {
            c[cell] += static_cast<Sum>(a(cell / size.n, p)) * static_cast<Sum>(b(p, cell % size.n));
        }
    }
    return c;
}

// Row-major factors, and room for their product.
template <class T>
struct Problem : Sizes {
    using Sum = kernel::SumOf<T>;

    explicit Problem(Sizes size) : Sizes(size), a(Numbers<T>(m * k, 1)), b(Numbers<T>(k * n, 2)), c(m * n) {}

    auto A() const { return kernel::RowMajor(a.Data(), m, k); }
    auto B() const { return kernel::RowMajor(b.Data(), k, n); }
    auto C() const { return kernel::RowMajor(c.Data(), m, n); }

    std::vector<Sum> Expected(Sum factor = 1) const
    {
        return PlainProduct<Sum>(
            *this, [&](int64_t i, int64_t p) { return factor * static_cast<Sum>(a[i * k + p]); },
            [&](int64_t p, int64_t j) { return b[p * n + j]; });
    }

    Gm<T> a;
    Gm<T> b;
    Gm<Sum> c;
};

} // namespace fractile::test
