// Makes a loop for each row of the table and each of its types, once for each instruction set.
#include "device/units/simd/dispatch.hpp"

// AVX-512 runs the code of AVX2. The reference runs that of Highway's one-lane target, or on Arm that of NEON.
#ifndef __aarch64__
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SCALAR))
#endif
#define HWY_BROKEN_EMU128 1

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/units/vector/lanes/lanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <fractile/numeric/types.hpp>

#include "device/units/vector/lanes/bits-inl.hpp"
#include "device/units/vector/lanes/catalogue.hpp"
#include "device/units/vector/lanes/compounds-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::lanes::HWY_NAMESPACE {

using vector::FromTo;
using vector::kTypeOf;
using vector::Op;

template <class Element>
inline constexpr DataType kSourceOf = kTypeOf<Element>;
template <class Source, class Destination>
inline constexpr DataType kSourceOf<FromTo<Source, Destination>> = kTypeOf<Source>;
template <class Element>
inline constexpr DataType kResultOf = kTypeOf<Element>;
template <class Source, class Destination>
inline constexpr DataType kResultOf<FromTo<Source, Destination>> = kTypeOf<Destination>;

// A list of types as a row spells it, for deduction.
template <class Signature>
struct List {
};

template <class F, class... Members>
constexpr void AddLoops([[maybe_unused]] Catalogue& catalogue, [[maybe_unused]] Op op, List<void(Members...)> /*types*/)
{
    if constexpr (!F::kOnBareBits) {
        (catalogue.Add(op, kResultOf<Members>, kSourceOf<Members>, LoopOf<F, kResultOf<Members>, kSourceOf<Members>>()),
         ...);
    }
}

template <class F, class... Lists>
constexpr void AddRow(Catalogue& catalogue, Op op)
{
    (AddLoops<F>(catalogue, op, List<Lists>()), ...);
    if constexpr (F::kOnBareBits) {
        using enum DataType;
        constexpr Loop kByWidth[] = {LoopOf<F, UInt8, UInt8>(), LoopOf<F, UInt16, UInt16>(),
                                     LoopOf<F, UInt32, UInt32>(), LoopOf<F, UInt64, UInt64>()};
        for (size_t index = 0; index < static_cast<size_t>(Other); ++index) {
            const auto type = static_cast<DataType>(index);
            catalogue.Add(op, type, type, kByWidth[BitsOf(type) == 64 ? 3 : BitsOf(type) / 16]);
        }
    }
}

template <class Source, class... Destinations>
auto CastsFrom(List<void(Destinations...)> destinations) -> void (*)(FromTo<Source, Destinations>...);

template <class Source, class... Lists>
constexpr void AddCasts(Catalogue& catalogue)
{
    AddRow<Cast, std::remove_pointer_t<decltype(CastsFrom<Source>(List<Lists>()))>...>(catalogue, Op::Cast);
}

// NOLINTBEGIN(bugprone-macro-parentheses): a list of types is in parentheses already
// A row that names no lane function does not compile here.
constexpr Catalogue kCatalogue = [] {
    Catalogue catalogue;
#define FRACTILE_ROW(op, shape, lane, call, cCall, cycles, on2201, on3510, countsOn3510, registerCall, registerCCall,  \
                     registerCycles, onRegisters)                                                                      \
    AddRow<lane, void on2201, void on3510, void countsOn3510, void onRegisters>(catalogue, Op::op);
#include <fractile/vector/table/elementwise.def>
#define FRACTILE_CASTS(Source, on2201, on3510, countsOn3510, onRegisters)                                              \
    AddCasts<Source, void on2201, void on3510, void countsOn3510, void onRegisters>(catalogue);
#include <fractile/vector/table/casts.def>
    return catalogue;
}();
// NOLINTEND(bugprone-macro-parentheses)

} // namespace fractile::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fractile::lanes {

Loop Find([[maybe_unused]] InstructionSet set, vector::Op op, DataType dst, DataType src)
{
#if HWY_TARGETS & HWY_AVX2
    if (set != InstructionSet::Reference) {
        return N_AVX2::kCatalogue.Find(op, dst, src);
    }
#endif
    return HWY_NAMESPACE::kCatalogue.Find(op, dst, src);
}

} // namespace fractile::lanes
#endif
