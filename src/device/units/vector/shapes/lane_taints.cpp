// Joins taints by taking the greater, which keeps one of the two and is a single instruction.
#include "device/units/vector/shapes/lane_taints.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace fractile::units {
namespace {

// Every host has vectors of 16 bytes.
template <class Word>
struct TaintWords {
    using Type [[gnu::vector_size(16)]] = Word;
};
using TaintVector = TaintWords<Taint>::Type;

constexpr uint32_t kTaintLanes = 128; // at a time, of at most 8 bytes
constexpr uint32_t kTaintBytes = kTaintLanes * sizeof(uint64_t);

TaintVector Greater(TaintVector first, TaintVector second) { return first > second ? first : second; }

TaintVector LoadTaints(const Taint* taints)
{
    TaintVector loaded;
    std::memcpy(&loaded, taints, sizeof loaded);
    return loaded;
}

// Of one block each.
bool AreBothUntainted(const Taint* a, const Taint* b)
{
    const auto words = reinterpret_cast<TaintWords<uint64_t>::Type>(
        LoadTaints(a) | LoadTaints(a + sizeof(TaintVector)) | LoadTaints(b) | LoadTaints(b + sizeof(TaintVector)));
    return (words[0] | words[1]) == 0;
}

// Each half of each word takes the greater of both.
template <class Word>
TaintVector JoinHalves(TaintVector taints)
{
    const auto words = reinterpret_cast<typename TaintWords<Word>::Type>(taints);
    return Greater(taints, reinterpret_cast<TaintVector>(words << 4 * sizeof(Word) | words >> 4 * sizeof(Word)));
}

// Each lane of `dst` takes the greatest byte of that lane of `a` and `b`, or `least`.
template <uint32_t kLaneBytes>
void JoinLanes(Taint* dst, const Taint* a, const Taint* b, Taint least, uint64_t bytes)
{
    const auto join = [floor = TaintVector{} + least](const Taint* first, const Taint* second) {
        TaintVector taints = Greater(Greater(LoadTaints(first), LoadTaints(second)), floor);
        taints = kLaneBytes >= 2 ? JoinHalves<uint16_t>(taints) : taints;
        taints = kLaneBytes >= 4 ? JoinHalves<uint32_t>(taints) : taints;
        return kLaneBytes >= 8 ? JoinHalves<uint64_t>(taints) : taints;
    };
    uint64_t at = 0;
    while (at + sizeof(TaintVector) <= bytes) {
        // Most blocks of a padded row are untainted.
        if (least == 0 && at + kLineBytes <= bytes && AreBothUntainted(a + at, b + at)) {
            std::memset(dst + at, 0, kLineBytes);
            at += kLineBytes;
            continue;
        }
        const TaintVector joined = join(a + at, b + at);
        std::memcpy(dst + at, &joined, sizeof joined);
        at += sizeof joined;
    }
    if (at != bytes) {
        Taint rest[2][sizeof(TaintVector)] = {};
        std::memcpy(rest[0], a + at, bytes - at);
        std::memcpy(rest[1], b + at, bytes - at);
        const TaintVector joined = join(rest[0], rest[1]);
        std::memcpy(dst + at, &joined, bytes - at);
    }
}

// From joined lanes to lanes of another width. The length is fixed, so that the compiler vectorises it.
template <class To, class From>
void ResizeLanes(Taint* __restrict dst, const Taint* __restrict src)
{
    for (uint32_t lane = 0; lane < kTaintLanes; ++lane) {
        From from;
        std::memcpy(&from, src + lane * sizeof from, sizeof from);
        const auto to = static_cast<To>(static_cast<Taint>(from) * (static_cast<To>(UINT64_MAX) / 0xFF));
        std::memcpy(dst + lane * sizeof to, &to, sizeof to);
    }
}

using Resize = void (*)(Taint*, const Taint*);

// These are indexed by the logarithm of a lane's bytes.
constexpr std::array kJoins = {JoinLanes<1>, JoinLanes<2>, JoinLanes<4>, JoinLanes<8>};
template <class To>
constexpr std::array<Resize, 4> kResizesTo = {ResizeLanes<To, uint8_t>, ResizeLanes<To, uint16_t>,
                                              ResizeLanes<To, uint32_t>, ResizeLanes<To, uint64_t>};
constexpr std::array kResizes = {kResizesTo<uint8_t>, kResizesTo<uint16_t>, kResizesTo<uint32_t>, kResizesTo<uint64_t>};

} // namespace

void LaneTaints::Pass(Taint* dst, const Taint* a, const Taint* b, uint64_t count) const
{
    // Two 4-bit lanes share a taint.
    const uint32_t together = std::min(dstBits, srcBits) == 4 ? 2 : 1;
    const int dstLog = std::countr_zero(dstBits * together / 8);
    const int srcLog = std::countr_zero(srcBits * together / 8);
    const uint64_t dstBytes = (count * dstBits + 7) / 8;
    const uint64_t srcBytes = (count * srcBits + 7) / 8;
    if (!walksA && !walksB) {
        std::memset(dst, ofScalar, dstBytes);
        return;
    }
    a = walksA ? a : b;
    b = walksB ? b : a;
    if (dstLog == srcLog && !readsDst) {
        kJoins[byBytes ? 0 : srcLog](dst, a, b, ofScalar, dstBytes);
        return;
    }
    Taint joined[kTaintBytes] = {};
    Taint resized[kTaintBytes];
    for (uint64_t lane = 0; lane << dstLog < dstBytes; lane += kTaintLanes) {
        const uint64_t from = lane << srcLog;
        const uint64_t to = lane << dstLog;
        const uint64_t bytes = std::min<uint64_t>(kTaintLanes << dstLog, dstBytes - to);
        kJoins[srcLog](joined, a + from, b + from, ofScalar,
                       std::min<uint64_t>(kTaintLanes << srcLog, srcBytes - from));
        kResizes[dstLog][srcLog](resized, joined);
        kJoins[readsDst ? dstLog : 0](dst + to, resized, readsDst ? dst + to : resized, 0, bytes);
    }
}

Taint TaintOfScalar(const Taints& taints, const isa::Vector& vector)
{
    if (!vector.scalarIsInUb) {
        return 0;
    }
    return GreatestTaintOf(taints.ub + vector.ScalarOperand().offset, vector.a.BytesOf(1));
}

} // namespace fractile::units
