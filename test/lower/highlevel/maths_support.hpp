// Runs one mathematical call on the chip that the including file names, and measures its distance from a formula.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <numbers>

#include <fmt/format.h>

#include <fractile/highlevel.hpp>
#include <fractile/highlevel_host.hpp>

#include "support/classic.hpp"

namespace fractile::test {
inline namespace FRACTILE_ARCH_NAMESPACE {

using AscendC::LocalTensor;
using Doubles = std::vector<double>;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kLargest = std::numeric_limits<float>::max();
inline constexpr double kLeastNormal = std::numeric_limits<float>::min();
inline constexpr uint32_t kLeastScratch = 256;

// Each has 16 KiB. The first 32 KiB of UB are left for the calls that take their own scratch space.
enum Slot : uint8_t { kTmp = 2, kA, kB, kC, kDst, kSecondDst };

constexpr uint32_t OffsetOf(Slot slot) { return slot * 16384U; }

template <class Element>
LocalTensor<Element> In(Slot slot, uint32_t count)
{
    return {AscendC::TPosition::VECCALC, OffsetOf(slot), count};
}

template <class Src, class Dst = Src>
struct Tensors {
    explicit Tensors(uint32_t count, uint32_t scratchBytes = kLeastScratch)
        : n(count), dst(In<Dst>(kDst, n)), a(In<Src>(kA, n)), b(In<Src>(kB, n)), c(In<Src>(kC, n)),
          tmp(In<uint8_t>(kTmp, scratchBytes))
    {
    }

    uint32_t n;
    LocalTensor<Dst> dst;
    LocalTensor<Src> a, b, c;
    LocalTensor<uint8_t> tmp;
};

template <class Element>
double ValueAt(const uint8_t* bytes)
{
    Element element;
    std::memcpy(static_cast<void*>(&element), bytes, sizeof element);
    return static_cast<double>(element);
}

template <class Element>
void Put(uint8_t* bytes, double value)
{
    const auto element = static_cast<Element>(value);
    std::memcpy(bytes, &element, sizeof element);
}

// An element type, erased so that the code below is compiled once.
struct Codec {
    template <class Element>
    static Codec Of()
    {
        return {sizeof(Element), ValueAt<Element>, Put<Element>};
    }

    double Rounded(double value) const
    {
        uint8_t element[sizeof(double)];
        put(element, value);
        return get(element);
    }

    size_t bytes;
    double (*get)(const uint8_t*);
    void (*put)(uint8_t*, double);
};

// dst starts as a copy of the last source if their widths agree. What follows it must stay as it is.
inline Doubles ResultsOf(Codec src, Codec dst, const std::vector<Doubles>& sources, const Body& call)
{
    const size_t count = sources[0].size();
    Bytes stored;
    RunCleanOn(kTarget.version, KernelKind::Vector, [&] {
        Bytes bytes(count * src.bytes);
        for (size_t source = 0; source < sources.size(); ++source) {
            for (size_t index = 0; index < count; ++index) {
                src.put(&bytes[index * src.bytes], sources[source][index]);
            }
            Plant(Space::UB, bytes, OffsetOf(static_cast<Slot>(kA + source)));
        }
        bytes.resize(count * dst.bytes);
        bytes.resize(bytes.size() + kLineBytes, 0x5A);
        Plant(Space::UB, bytes, OffsetOf(kDst));
        call();
        stored = Contents(Space::UB, bytes.size(), OffsetOf(kDst));
    });
    CHECK(Bytes(stored.end() - kLineBytes, stored.end()) == Bytes(kLineBytes, 0x5A));
    Doubles results(count);
    for (size_t index = 0; index < count; ++index) {
        results[index] = dst.get(&stored[index * dst.bytes]);
    }
    return results;
}

template <class Src, class Dst = Src, class Call>
Doubles Results(const std::vector<Doubles>& sources, Call call)
{
    return ResultsOf(Codec::Of<Src>(), Codec::Of<Dst>(), sources, [&] { call(Tensors<Src, Dst>(sources[0].size())); });
}

// In units in the last place of the exact result, or of `floor` if that is larger. 3510 may flush a subnormal float.
inline double UlpsBetween(double got, double exact, Codec type, double floor)
{
    const double rounded = type.Rounded(exact);
    if (got == rounded || (std::isnan(got) && std::isnan(exact)) || std::abs(got - exact) <= kLeastNormal) {
        return 0;
    }
    const bool isHalf = type.bytes == 2;
    const int exponent = std::max(std::ilogb(std::max({std::abs(exact), floor, kLeastNormal})), isHalf ? -14 : -126);
    return std::isfinite(got) && std::isfinite(exact)
               ? std::abs(got - exact) / std::ldexp(1, exponent - (isHalf ? 10 : 23))
               : kInfinity;
}

struct Accuracy {
    const char* name;
    double (*formula)(double, double);
    double usual;     // half of the arguments are spread evenly within this of zero, and the rest over all floats
    double ulps;      // allowed in float; half is rounded from it once
    double floor = 0; // see UlpsBetween
    double limit = kLargest; // of the finite arguments
    double floorBelowZero = 0;
};

// Every pair of edge values, and then random ones, in a ragged count.
inline std::vector<Doubles> ArgumentsFor(const Accuracy& row, Codec type, Dice& dice)
{
    const Doubles edges = {0,  -0.0,         0.5,           -0.5,      1,          -1,        2,          -2,  3,
                           -3, kLeastNormal, -kLeastNormal, row.limit, -row.limit, kInfinity, -kInfinity, kNaN};
    std::vector<Doubles> arguments(2, Doubles(dice(3000, 4000)));
    for (size_t index = 0; index < arguments[0].size(); ++index) {
        for (size_t which = 0; which < 2; ++which) {
            const double sign = dice(0, 1) * 2 - 1;
            const int mostBits = std::bit_cast<int>(static_cast<float>(row.limit));
            const double random = dice(0, 1) == 0 ? row.usual * dice(0, 1 << 30) / (1 << 30)
                                                  : std::bit_cast<float>(dice(1 << 23, mostBits));
            const size_t edge = which == 0 ? index % edges.size() : index / edges.size();
            arguments[which][index] = type.Rounded(index < edges.size() * edges.size() ? edges[edge] : sign * random);
        }
    }
    return arguments;
}

// With FRACTILE_MATHS_TRIALS set, it makes so many calls and prints the worst error.
inline void CheckAccuracyIn(Codec type, const Accuracy& row, const std::function<void(uint32_t)>& call)
{
    const char* trials = std::getenv("FRACTILE_MATHS_TRIALS");
    Dice dice(7);
    double worst = 0;
    std::string where;
    for (long trial = trials != nullptr ? std::strtol(trials, nullptr, 10) : 1; trial > 0; --trial) {
        const std::vector<Doubles> arguments = ArgumentsFor(row, type, dice);
        const Doubles results = ResultsOf(type, type, arguments, [&] { call(arguments[0].size()); });
        for (size_t index = 0; index < results.size(); ++index) {
            const double x = arguments[0][index];
            const double y = arguments[1][index];
            const double exact = row.formula(x, y);
            const double error =
                UlpsBetween(results[index], exact, type, x < 0 ? row.floor + row.floorBelowZero : row.floor);
            if (error > worst) {
                worst = error;
                where = fmt::format("({}, {}) gave {} for {}", x, y, results[index], exact);
            }
        }
    }
    const std::string report =
        fmt::format("{} {} {} bytes: {:.2f} ulp {}", kTarget.version, row.name, type.bytes, worst, where);
    if (trials != nullptr) {
        fmt::print("{}\n", report);
    }
    CHECK_MESSAGE(worst <= (type.bytes == 2 ? 0.51 : row.ulps), report);
}

template <class Element, class Call>
void CheckAccuracyOf(const Accuracy& row, Call call, uint32_t scratchBytes = kLeastScratch)
{
    CheckAccuracyIn(Codec::Of<Element>(), row, [&](uint32_t count) { call(Tensors<Element>(count, scratchBytes)); });
}

using SizeCall = void (*)(const AscendC::TensorShape&, uint32_t, bool, uint32_t&, uint32_t&);

// In float and in half, with the least scratch space that the host call reports.
template <class Call>
void CheckAccuracy(const Accuracy& row, SizeCall sizes, Call call)
{
    uint32_t most = 0;
    uint32_t least = 0;
    sizes(AscendC::TensorShape({4000}), sizeof(float), false, most, least);
    CheckAccuracyOf<float>(row, call, least);
    sizes(AscendC::TensorShape({4000}), sizeof(half), false, most, least);
    CheckAccuracyOf<half>(row, call, least);
}

inline void Refused(const char* part, const std::function<void(const Tensors<float>&)>& call)
{
    RequireRefusal(kTarget.version, KernelKind::Vector, part, [&] { call(Tensors<float>(64)); });
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::test

// The formula of a row, in its arguments x and y, and a call on the Tensors t.
#define FORMULA(...) []([[maybe_unused]] double x, [[maybe_unused]] double y) -> double { return __VA_ARGS__; }
#define CALL(...) [&](const auto& t) { __VA_ARGS__; }
