// The tiling rules in words, and what is known of one that is broken. rules.hpp decides whether each holds.
#pragma once

#include <cstddef>
#include <cstdint>

#include <fractile/tiling/cube_tiling.hpp>
#include <fractile/tiling/exact.hpp>

// Id, what must hold, and the change to advise where no one field's new value would do. It is a macro because the text
// of a static_assert must be a literal.
// clang-format off
#define FRACTILE_TILING_RULES(X)                                                                                       \
    X(T01, "L1 must hold a tile of A", "raise depthA1")                                                                \
    X(T02, "L1 must hold a tile of B", "raise depthB1")                                                                \
    X(T03, "a load must take a row of tiles", "raise stepM")                                                           \
    X(T04, "a load must take a column of tiles", "raise stepN")                                                        \
    X(T05, "isBias must not be negative", "set it to 0 or 1")                                                          \
    X(T06, "this architecture needs scratch space in UB", "raise transLength")                                         \
    X(T07, "four scratch areas must fit UB", "lower transLength or set enableUBReuse")                                 \
    X(T08, "iterateOrder must not be negative", "set it to 0 or 1")                                                    \
    X(T09, "shareMode must not be negative", "set it to 0")                                                            \
    X(T10, "shareL1Size must not be negative", "set it to 0")                                                          \
    X(T11, "shareL0CSize must not be negative", "set it to 0")                                                         \
    X(T12, "shareUbSize must not be negative", "set it to 0")                                                          \
    X(T13, "the tiles of A must fit L0A", "lower baseM or baseK")                                                      \
    X(T14, "the tiles of B must fit L0B", "lower baseN or baseK")                                                      \
    X(T15, "the tiles of C must fit L0C", "lower baseM or baseN")                                                      \
    X(T16, "with isA2B2Shared a tile of A must fit one buffer of L0A", "lower baseM or baseK")                         \
    X(T17, "with isA2B2Shared a tile of B must fit one buffer of L0B", "lower baseN or baseK")                         \
    X(T18, "with shareMode 1 a tile of A must fit half of L0A", "lower baseM or baseK")                                \
    X(T19, "with shareMode 1 a tile of B must fit half of L0B", "lower baseN or baseK")                                \
    X(T20, "with shareMode 1 a tile of C must fit half of L0C", "lower baseM or baseN")                                \
    X(T21, "with shareMode 1 the tiles of C of a static tiling must fit half of L0C", "lower baseM or baseN")          \
    X(T22, "the scales of A must fit their buffer", "lower baseM or baseK")                                            \
    X(T23, "the scales of B must fit their buffer", "lower baseN or baseK")                                            \
    X(T24, "with MDL, L1 must hold whole loads of A", "make depthA1 a multiple of stepM x stepKa")                     \
    X(T25, "with MDL, L1 must hold whole loads of B", "make depthB1 a multiple of stepN x stepKb")                     \
    X(T26, "with MDL, L1 holds at most two loads of A", "lower depthA1")                                               \
    X(T27, "with MDL, L1 holds at most two loads of B", "lower depthB1")                                               \
    X(T28, "SpecialMDL takes at most two columns of tiles unless one load covers K", "lower stepN")                    \
    X(T29, "with scales and MDL, mxTypePara must be at least 0x01010101", "set it to that")                            \
    X(T30, "on 2002 a row of an ND C must be a multiple of 32 bytes", "pad N")                                         \
    X(T31, "only a batch may share one bias", "set isBiasBatch")                                                       \
    X(T32, "SINGLE_LARGE_THAN_L1 needs a bias for each product", "set isBiasBatch")                                    \
    X(T33, "on this architecture an 8-bit ND C needs the vector core to convert it", "set enVecND2NZ")                 \
    X(T34, "1001 has no MDL", "use CFG_NORM")                                                                          \
    X(T35, "OUTER_PRODUCT with MDL exists on 2201, 3510 and 5102 only", "use INNER_PRODUCT")                           \
    X(T36, "with OUTER_PRODUCT one tile must cover K", "raise baseK or use INNER_PRODUCT")                             \
    X(T37, "OUTER_PRODUCT needs an order in the config", "set its iterateOrder to ORDER_M or ORDER_N")                 \
    X(T38, "OUTER_PRODUCT with ORDER_M takes two columns of tiles", "raise stepN")                                     \
    X(T39, "OUTER_PRODUCT with ORDER_N takes two rows of tiles", "raise stepM")                                        \
    X(T40, "OUTER_PRODUCT with scales needs MDL", "use CFG_MDL or INNER_PRODUCT")                                      \
    X(T41, "the IBShare config shares one input, not both", "clear ibShare of A or B, or use CFG_NORM")                \
    X(T42, "a shared A cannot come from L1", "put A in GM")                                                            \
    X(T43, "the IBShare config needs a shared input", "set ibShare of A or B")                                         \
    X(T44, "a shared B cannot come from L1", "put B in GM")                                                            \
    X(T45, "the config must choose a template", "set doNorm, doMultiDataLoad, doSpecialMDL or doIBShareNorm")          \
    X(T46, "channel split needs float sums and a float C in GM as NZ", "change C or clear isEnableChannelSplit")       \
    X(T47, "batches larger than L1 need the NORMAL layout", "use it for A, B and C, or use BATCH_LESS_THAN_L1")        \
    X(T48, "SpecialMDL and MDL exclude each other", "clear doSpecialMDL or doMultiDataLoad")                           \
    X(T49, "enableL1BankConflictOptimise needs MDL", "use CFG_MDL or clear the option")                                \
    X(T50, "enableL1BankConflictOptimise needs A, B and the bias in GM", "move them or clear the option")              \
    X(T51, "enableL1BankConflictOptimise needs the scales of A in GM", "move them or clear the option")                \
    X(T52, "enableL1BankConflictOptimise needs the scales of B in GM", "move them or clear the option")                \
    X(T53, "shapes and K steps must be positive", "set each of them")                                                  \
    X(T54, "usedCoreNum must count cores that exist", "change it")                                                     \
    X(T55, "there must be one core for each block", "use larger blocks")                                               \
    X(T56, "a block must lie within the matrices", "use a smaller block")                                              \
    X(T57, "isBias and iterateOrder are 0 or 1, and each dbL0 field is 1 or 2", "change the field")                    \
    X(T58, "a tile is made of whole fractals", "use multiples of 16")                                                  \
    X(T59, "baseK is made of whole fractals", "round it")                                                              \
    X(T60, "dbL0A tiles of A must fit L0A", "lower baseM or baseK")                                                    \
    X(T61, "dbL0B tiles of B must fit L0B", "lower baseN or baseK")                                                    \
    X(T62, "the bias of a tile must fit the bias table", "lower baseN")                                                \
    X(T63, "L1 holds one or two loads of each input", "lower the steps")                                               \
    X(T64, "the tiles of A and B and the bias must fit L1", "lower the depths and steps, or baseK")                    \
    X(T65, "an NZ A is made of whole fractals", "pad it")                                                              \
    X(T66, "an NZ B is made of whole fractals", "pad it")                                                              \
    X(T67, "a stored row of an ND input is at most 65535 elements", "set intrinsicsCheck")                             \
    X(T68, "with MDL a load takes several rows or columns of tiles only if it covers K", "lower stepM or stepN")       \
    X(T69, "with MDL the loads of A and B along K must nest", "make stepKa and stepKb equal")                          \
    X(T70, "each byte of mxTypePara is 1 to 127", "set it to 0x01010101")                                              \
    X(T71, "scales are kept across M or N only if they cover K", "set the two high bytes of mxTypePara to 1")          \
    X(T72, "scales of an on-chip input come in pairs", "round singleCoreK up to 64")                                   \
    X(T73, "a row of a 4-bit input is whole bytes", "make it even")                                                    \
    X(T74, "NBuffer33 needs MDL, inputs in GM and at most 3 x 3 tiles of A", "change them or use another policy")      \
    X(T75, "this policy needs Norm or MDL", "use CFG_NORM or CFG_MDL")                                                 \
    X(T76, "a split policy needs C in UB and both inputs shared", "move C, and set ibShare of A and B")                \
    X(T77, "with SplitN a block is one tile", "make them equal")
// clang-format on

namespace fractile {

#define FRACTILE_RULE(id, demand, advice) id,
enum class TilingRule : uint8_t { FRACTILE_TILING_RULES(FRACTILE_RULE) };
#undef FRACTILE_RULE

struct TilingRuleText {
    const char* id;
    const char* demand;
    const char* advice;
};

#define FRACTILE_RULE(id, demand, advice) {#id, demand, advice},
inline constexpr TilingRuleText kTilingRules[] = {FRACTILE_TILING_RULES(FRACTILE_RULE)};
#undef FRACTILE_RULE

constexpr const TilingRuleText& TextOf(TilingRule rule) { return kTilingRules[static_cast<size_t>(rule)]; }

// Working programs break some of T54 to T77, so those stop neither the compiler nor the planner.
constexpr bool IsErrorInKernel(TilingRule rule) { return rule <= TilingRule::T53; }

// Of T54 to T77, the ones without which a device reads the wrong data. Init takes them for errors.
constexpr bool ReadsWrongData(TilingRule rule)
{
    using R = TilingRule;
    return (rule >= R::T67 && rule <= R::T69) || rule == R::T71 || rule == R::T74 || rule == R::T77;
}

// The kernel itself chooses which blocks a core takes, and the object never reads usedCoreNum.
constexpr bool IsCheckedInKernel(TilingRule rule) { return rule != TilingRule::T55; }

// The vendor's library tests these at compile time for every config.
constexpr bool IsConfigRule(TilingRule rule) { return rule >= TilingRule::T46 && rule <= TilingRule::T52; }

enum class Relation : uint8_t { None, AtLeast, AtMost, Equal, MultipleOf };

struct Violation {
    TilingRule rule = TilingRule::T01;

    // "`subject` is `got`, but must be `relation` `bound`". A rule about options alone has no numbers.
    const char* subject = "";
    WideInteger got = 0;
    Relation relation = Relation::None;
    WideInteger bound = 0;

    // Unless `field` is null, giving it this value satisfies the condition.
    TilingField field = nullptr;
    int32_t value = 0;
};

// In the order of the rules. One rule appears once for each of its conditions that fails.
struct Violations {
    static constexpr size_t kCapacity = 112; // more than there are conditions that can fail together

    Violation items[kCapacity];
    size_t count = 0;

    // A run-time tiling that T21 would refuse if it were static.
    bool unfitAsStatic = false;

    constexpr bool HasErrorInKernel() const { return count != 0 && IsErrorInKernel(items[0].rule); }
    constexpr const Violation* begin() const { return items; }
    constexpr const Violation* end() const { return items + count; }
};

} // namespace fractile
