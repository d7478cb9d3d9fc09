// The host side of the examples: the device, arrays in its global memory, test data and the verdict.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <type_traits>
#include <vector>

#include "acl/acl.h"

namespace example {

inline void Check(aclError status, const char* call)
{
    if (status != ACL_SUCCESS) {
        std::printf("FAIL: %s returned %d\n", call, status);
        std::exit(1);
    }
}

struct Sizes {
    int64_t m, n, k;
};

// The program's arguments M N K, or `usual` if it has none.
inline Sizes SizesFrom(int argc, char* argv[], Sizes usual)
{
    const auto size = [&](int index) {
        char* end = nullptr;
        const int64_t value = argc == 4 ? std::strtoll(argv[index], &end, 10) : 0;
        if (value < 1 || value > 16384 || *end != '\0') {
            std::fputs("the arguments are M N K, each in 1..16384, or none\n", stderr);
            std::exit(2);
        }
        return value;
    };
    return argc == 1 ? usual : Sizes{size(1), size(2), size(3)};
}

// Device 0 and one stream. Declare it before any Buffer.
class Device {
public:
    Device()
    {
        Check(aclInit(nullptr), "aclInit");
        Check(aclrtSetDevice(0), "aclrtSetDevice");
        Check(aclrtCreateStream(&stream_), "aclrtCreateStream");
    }
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device()
    {
        aclrtDestroyStream(stream_);
        aclrtResetDevice(0);
        aclFinalize();
    }

    aclrtStream Stream() const { return stream_; }
    void Synchronize() const { Check(aclrtSynchronizeStream(stream_), "aclrtSynchronizeStream"); }

private:
    aclrtStream stream_ = nullptr;
};

// An array in global memory.
template <class T>
class Buffer {
public:
    // Starts as zeros.
    explicit Buffer(size_t count) : bytes_(count * sizeof(T))
    {
        Check(aclrtMalloc(&address_, bytes_, ACL_MEM_MALLOC_HUGE_FIRST), "aclrtMalloc");
        Check(aclrtMemset(address_, bytes_, 0, bytes_), "aclrtMemset");
    }
    explicit Buffer(const std::vector<T>& values) : Buffer(values.size())
    {
        Check(aclrtMemcpy(address_, bytes_, values.data(), bytes_, ACL_MEMCPY_HOST_TO_DEVICE), "aclrtMemcpy");
    }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() { aclrtFree(address_); }

    T* Data() const { return static_cast<T*>(address_); }
    uint8_t* Bytes() const { return static_cast<uint8_t*>(address_); } // for a GM_ADDR parameter

    std::vector<T> Download() const
    {
        std::vector<T> values(bytes_ / sizeof(T));
        Check(aclrtMemcpy(values.data(), bytes_, address_, bytes_, ACL_MEMCPY_DEVICE_TO_HOST), "aclrtMemcpy");
        return values;
    }

private:
    void* address_ = nullptr;
    size_t bytes_;
};

// Whole numbers in least..most, the same on every platform. Small ones keep every sum exact, whatever its order.
template <class T>
std::vector<T> Random(size_t count, int least, int most, uint32_t seed)
{
    std::mt19937 engine(seed);
    std::vector<T> values(count);
    for (T& value : values) {
        const int drawn = least + static_cast<int>(engine() % (most - least + 1));
        value = static_cast<T>(drawn);
    }
    return values;
}

template <class To, class From>
std::vector<To> Converted(const std::vector<From>& values)
{
    std::vector<To> converted(values.size());
    for (size_t i = 0; i < values.size(); ++i) {
        converted[i] = static_cast<To>(values[i]);
    }
    return converted;
}

// Like Converted, but a 4-bit type takes two values to an element.
template <class To>
std::vector<To> Packed(const std::vector<float>& values)
{
    if constexpr (std::is_constructible_v<To, float, float>) {
        std::vector<To> pairs(values.size() / 2);
        for (size_t i = 0; i < pairs.size(); ++i) {
            pairs[i] = To(values[2 * i], values[2 * i + 1]);
        }
        return pairs;
    } else {
        return Converted<To>(values);
    }
}

// Matrices on the host are row-major.
template <class T>
std::vector<T> Transposed(const std::vector<T>& matrix, size_t rows, size_t columns)
{
    std::vector<T> transposed(matrix.size());
    for (size_t i = 0; i < matrix.size(); ++i) {
        transposed[i % columns * rows + i / columns] = matrix[i];
    }
    return transposed;
}

// a (m x k) times b (k x n), by a plain loop in the type Sum.
template <class Sum = float, class Left, class Right>
std::vector<Sum> Product(const std::vector<Left>& a, const std::vector<Right>& b, size_t m, size_t n, size_t k)
{
    const std::vector<Sum> left = Converted<Sum>(a);
    const std::vector<Sum> right = Converted<Sum>(b);
    std::vector<Sum> c(m * n);
    for (size_t i = 0; i < m; ++i) {
        for (size_t p = 0; p < k; ++p) {
            for (size_t j = 0; j < n; ++j) {
                c[i * n + j] += left[i * k + p] * right[p * n + j];
            }
        }
    }
    return c;
}

// The softmax of each row, by a plain loop.
inline std::vector<double> PlainSoftmax(std::vector<double> matrix, size_t columns)
{
    for (size_t start = 0; start < matrix.size(); start += columns) {
        double sum = 0;
        for (size_t i = start; i < start + columns; ++i) {
            matrix[i] = std::exp(matrix[i]);
            sum += matrix[i];
        }
        for (size_t i = start; i < start + columns; ++i) {
            matrix[i] /= sum;
        }
    }
    return matrix;
}

// Whether every element is within `tolerance` of the expected one. Prints the first that is not.
template <class Actual, class Expected>
bool Matches(const std::vector<Actual>& actual, const std::vector<Expected>& expected, double tolerance = 0)
{
    if (actual.size() != expected.size()) {
        std::printf("got %zu elements, expected %zu\n", actual.size(), expected.size());
        return false;
    }
    for (size_t i = 0; i < expected.size(); ++i) {
        const auto got = static_cast<double>(actual[i]);
        const auto wanted = static_cast<double>(expected[i]);
        if (got != wanted && !(std::fabs(got - wanted) <= tolerance)) {
            std::printf("element %zu is %.9g, expected %.9g\n", i, got, wanted);
            return false;
        }
    }
    return true;
}

// Prints PASS or FAIL, and returns the exit status.
inline int Verdict(bool passed)
{
    std::puts(passed ? "PASS" : "FAIL");
    return passed ? 0 : 1;
}

} // namespace example
