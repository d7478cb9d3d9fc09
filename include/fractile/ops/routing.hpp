// Routing tables: which transfer serves a pair of patterns, and what is wrong with a copy that has none.
#pragma once

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/index_if.hpp>
#include <boost/hana/optional.hpp>

#include <fractile/arch/routes.hpp>
#include <fractile/arch/target.hpp>
#include <fractile/ops/copy_atom.hpp>
#include <fractile/ops/transfer.hpp>

namespace fractile::ops {

// The element types that a route accepts.
enum class Elements : uint8_t {
    Standard,  // of 8, 16 or 32 bits, but no scales
    Packed,    // those, or of 4 bits
    All,       // those, or of 64 bits
    Any,       // even a struct
    Scales,    // fp8_e8m0_t
    Bias,      // the one route that converts
    Parameter, // uint64_t
};

constexpr bool Carries(Elements elements, DataType dst, DataType src)
{
    const uint32_t bits = !IsPlainNumber(src) || src == DataType::Fp8E8M0 ? 0 : BitsOf(src);
    switch (elements) {
    case Elements::Standard: return bits >= 8 && bits <= 32;
    case Elements::Packed: return bits >= 4 && bits <= 32;
    case Elements::All: return bits >= 4;
    case Elements::Scales: return src == DataType::Fp8E8M0;
    case Elements::Parameter: return src == DataType::UInt64;
    case Elements::Bias:
        return EnumSet<DataType>{DataType::Half, DataType::BFloat16, DataType::Float, DataType::Int32}.Has(src) &&
               dst == (src == DataType::Int32 ? DataType::Int32 : DataType::Float);
    default: return true;
    }
}

struct RouteEntry {
    Transfer transfer = Transfer::None;
    Elements elements = Elements::Any;
};

template <Pattern From, Pattern To, Transfer transfer, Elements elements>
struct Route {
    static constexpr Pattern from = From;
    static constexpr Pattern to = To;
    static constexpr RouteEntry way = {transfer, elements};
};

template <Pattern From, Pattern To>
struct JoinsPatterns {
    template <class Candidate>
    constexpr boost::hana::bool_<Candidate::from == From && Candidate::to == To> operator()(Candidate /*route*/) const
    {
        return {};
    }
};

// The search stops at the first match. A hana::map hashes every route, which slows each kernel's compile by a fifth.
template <Space From, Space To, class... Routes>
struct RoutingTable {
    static constexpr Space from = From;
    static constexpr Space to = To;

    template <Pattern Src, Pattern Dst>
    static constexpr RouteEntry Find()
    {
        using Table = boost::hana::basic_tuple<Routes...>;
        using Position = decltype(boost::hana::index_if(std::declval<Table>(), JoinsPatterns<Src, Dst>{}));
        constexpr RouteEntry ways[] = {Routes::way..., RouteEntry{}};
        return ways[Position{}.value_or(sizeof...(Routes))];
    }
};

// A copy reports only the first that JudgeCopy finds.
enum class Mistake : uint8_t {
    None,
    Arguments,
    Path,
    Destination,
    Source,
    ConstDestination,
    Patterns,
    LeftFormat,
    Malformed,
    RowsOfDst,
    ColumnsOfDst,
    RowsOfSrc,
    ColumnsOfSrc,
    Batch,
    BatchOnOneSide,
    TypesDiffer,
    Type,
    TypeOnTarget,
};

struct Verdict {
    Mistake mistake = Mistake::None;
    Transfer transfer = Transfer::None;
};

// What a valid copy asks of a chip that lacks it. Only those that run kernels are known well enough to refuse anything.
constexpr Mistake MistakeOn(const Architecture& target, const TensorFacts& dst, const TensorFacts& src)
{
    if (!target.RunsKernels()) {
        return Mistake::None;
    }
    if (!HasPath(target, src.space, dst.space)) {
        return Mistake::Path;
    }
    if (dst.space == Space::L0A && (dst.pattern == Pattern::ZZ) != (target.l0aFormat == LeftFormat::ZZ)) {
        return Mistake::LeftFormat;
    }
    return HasElementType(target, src.type) ? Mistake::None : Mistake::TypeOnTarget;
}

// What is wrong on every chip.
constexpr Mistake MistakeIn(Space from, Space to, const RouteEntry& way, const TensorFacts& dst, const TensorFacts& src)
{
    const bool batches = from != Space::UB && to != Space::UB && to != Space::FixBuffer;
    if (dst.space != to || src.space != from) {
        return dst.space != to ? Mistake::Destination : Mistake::Source;
    }
    if (way.transfer == Transfer::None) {
        return Mistake::Patterns;
    }
    if (!dst.wellFormed || !src.wellFormed) {
        return Mistake::Malformed;
    }
    if ((dst.batched || src.batched) && !batches) {
        return Mistake::Batch;
    }
    if (dst.batched != src.batched) {
        return Mistake::BatchOnOneSide;
    }
    if (way.elements != Elements::Bias && (dst.type != src.type || dst.elementBits != src.elementBits)) {
        return Mistake::TypesDiffer;
    }
    return Carries(way.elements, dst.type, src.type) ? Mistake::None : Mistake::Type;
}

// Where a matrix is nested as its pattern says, the first mode whose static entries are not the pattern's.
template <class Dst, class Src>
constexpr Mistake ModeAtFault()
{
    constexpr bool inDst = !kFactsOf<Dst>.wellFormed;
    using Layout = typename std::conditional_t<inDst, Dst, Src>::layoutType;
    if (!detail::IsWellFormedMatrix<Layout, 0>()) {
        return Mistake::Malformed;
    }
    if (!detail::IsWellFormedMatrix<Layout, 1>()) {
        return inDst ? Mistake::RowsOfDst : Mistake::RowsOfSrc;
    }
    return inDst ? Mistake::ColumnsOfDst : Mistake::ColumnsOfSrc;
}

template <class Table, uint32_t Version, class Dst = void, class Src = void, class... Rest>
constexpr Verdict JudgeCopy(bool takesRest)
{
    constexpr TensorFacts dst = kFactsOf<Dst>;
    constexpr TensorFacts src = kFactsOf<Src>;
    if constexpr (!dst.isTensor || !src.isTensor) {
        return {Mistake::Arguments};
    } else {
        constexpr RouteEntry way = Table::template Find<src.pattern, dst.pattern>();
        constexpr Mistake mistake = MistakeIn(Table::from, Table::to, way, dst, src);
        if (sizeof...(Rest) != 0 && !takesRest) {
            return {Mistake::Arguments};
        }
        if constexpr (mistake == Mistake::Malformed) {
            return {ModeAtFault<Dst, Src>()};
        }
        if (mistake != Mistake::None) {
            return {mistake};
        }
        if (std::is_const_v<typename Dst::elementType>) {
            return {Mistake::ConstDestination};
        }
        return {MistakeOn(ArchitectureOf(Version), dst, src), way.transfer};
    }
}

// Whether the arguments are (dst, src, (row, column)).
template <class... Args>
inline constexpr bool kEndsInOrigin = false;
template <class Dst, class Src, class Origin>
inline constexpr bool kEndsInOrigin<Dst, Src, Origin> =
    detail::kIsPair<Origin>&& detail::kHoldsIntegers<Origin> && !IsImagePattern(kFactsOf<Src>.pattern);

template <class Dst, class Src>
FRACTILE_KEEP_CALL_SITE void Move(Transfer transfer, const Dst& dst, const Src& src)
{
    IssueCopy("Copy", transfer, fractile::OperandOf(dst), fractile::OperandOf(src));
}

template <class Dst, class Src, class Row, class Column>
FRACTILE_KEEP_CALL_SITE void Move(Transfer transfer, const Dst& dst, const Src& src,
                                  const Std::tuple<Row, Column>& origin)
{
    IssueCopyFrom("Copy", transfer, fractile::OperandOf(dst), fractile::OperandOf(src),
                  static_cast<int64_t>(Std::get<0>(origin)), static_cast<int64_t>(Std::get<1>(origin)));
}

} // namespace fractile::ops

// The text of a static_assert must be a literal, so each operation's messages are put together here.
#define FRACTILE_REJECT_COPY(kind, op, text)                                                                           \
    static_assert(verdict.mistake != ::fractile::ops::Mistake::kind, "Copy with " op ": " text)

#define FRACTILE_REJECT_LAYOUT(kind, op, detail)                                                                       \
    FRACTILE_REJECT_COPY(kind, op,                                                                                     \
                         "dst and src must have the nesting, and the static inner extents and strides, that "          \
                         "MakeFrameLayout gives their patterns" detail)

// The body of an operation's Copy(const Args&... args). `takesRest` says whether the arguments after `src` are valid.
#define FRACTILE_ROUTE_COPY(op, takesRest, arguments, from, to, patterns, types)                                       \
    constexpr auto verdict = ::fractile::ops::JudgeCopy<Routes, FRACTILE_TARGET_ARCH, Args...>(takesRest);             \
    FRACTILE_REJECT_COPY(Arguments, op, "after the atom must come " arguments);                                        \
    FRACTILE_REJECT_COPY(Path, op, "the path from " from " to " to " exists on 3510 only");                            \
    FRACTILE_REJECT_COPY(Destination, op, "dst, the first tensor, must be in Location::" to);                          \
    FRACTILE_REJECT_COPY(Source, op, "src, the second tensor, must be in Location::" from);                            \
    FRACTILE_REJECT_COPY(ConstDestination, op, "the elements of dst must not be const");                               \
    FRACTILE_REJECT_COPY(Patterns, op, "the patterns of src -> dst must be " patterns);                                \
    FRACTILE_REJECT_COPY(LeftFormat, op, "dst must be NZ on 3510, and ZZ on 2201");                                    \
    FRACTILE_REJECT_LAYOUT(Malformed, op, "");                                                                         \
    FRACTILE_REJECT_LAYOUT(RowsOfDst, op, "; mode 0 of dst's matrix, its rows, breaks the run");                       \
    FRACTILE_REJECT_LAYOUT(ColumnsOfDst, op, "; mode 1 of dst's matrix, its columns, breaks the run");                 \
    FRACTILE_REJECT_LAYOUT(RowsOfSrc, op, "; mode 0 of src's matrix, its rows, breaks the run");                       \
    FRACTILE_REJECT_LAYOUT(ColumnsOfSrc, op, "; mode 1 of src's matrix, its columns, breaks the run");                 \
    FRACTILE_REJECT_COPY(Batch, op,                                                                                    \
                         "dst and src must be single matrices; copy a batch one matrix at a time, with "               \
                         "MakeSingleBatchSubTensor");                                                                  \
    FRACTILE_REJECT_COPY(BatchOnOneSide, op, "dst and src must both be batches, or both be single matrices");          \
    FRACTILE_REJECT_COPY(TypesDiffer, op, "dst and src must have the same element type");                              \
    FRACTILE_REJECT_COPY(Type, op, "the element type of src must be " types);                                          \
    FRACTILE_REJECT_COPY(TypeOnTarget, op,                                                                             \
                         "the target lacks the element type of src: fp8, hifloat8_t, fp4 and "                         \
                         "fp8_e8m0_t exist on 3510 only, and int4b_t on 2201 only");                                   \
    if constexpr (verdict.mistake == ::fractile::ops::Mistake::None) {                                                 \
        ::fractile::ops::Move(verdict.transfer, args...);                                                              \
    }
