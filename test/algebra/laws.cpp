#include "algebra/laws.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace fractile::test {
namespace {

using algebra::Kind;
using algebra::Node;
using Offsets = std::vector<int64_t>;
using Modes = std::vector<const Node*>;

struct Broken {
    const char* law;
};

void Law(bool holds, const char* law)
{
    if (!holds) {
        throw Broken{law};
    }
}

Modes ModesOf(const Node* layout)
{
    Modes modes;
    for (int mode = 0; mode < RankOf(layout); ++mode) {
        modes.push_back(ModeOf(layout, mode));
    }
    return modes;
}

// Each of `inner` plus each of `outer`, with `inner` the faster.
Offsets Sums(const Offsets& inner, const Offsets& outer)
{
    Offsets sums;
    for (const int64_t start : outer) {
        for (const int64_t offset : inner) {
            sums.push_back(start + offset);
        }
    }
    return sums;
}

Offsets OffsetsOfAll(const Modes& modes)
{
    Offsets offsets = {0};
    for (const Node* mode : modes) {
        offsets = Sums(offsets, OffsetsOf(mode));
    }
    return offsets;
}

Offsets Sorted(Offsets offsets)
{
    std::ranges::sort(offsets);
    return offsets;
}

Offsets Distinct(const Offsets& offsets)
{
    const std::set<int64_t> distinct(offsets.begin(), offsets.end());
    return {distinct.begin(), distinct.end()};
}

bool IsInjective(const Offsets& offsets) { return Distinct(offsets).size() == offsets.size(); }

// Where to put copies of `offsets` so that they cover [0, N) for the least N >= bound: each at the first gap.
Offsets StartsOfCopies(const Offsets& offsets, int64_t bound)
{
    const Offsets cells = Distinct(offsets);
    std::set<int64_t> covered;
    Offsets starts;
    for (int64_t next = 0; next < bound || next <= *covered.rbegin(); ++next) {
        if (!covered.contains(next)) {
            starts.push_back(next);
            for (const int64_t cell : cells) {
                Law(covered.insert(next + cell).second && next < 1 << 20, "a complement exists");
            }
        }
    }
    return starts;
}

// Offsets of B past the end of A are outside the law.
void CheckComposition(const Offsets& a, const Offsets& b, const Offsets& result)
{
    Law(result.size() == b.size(), "R has the size of B");
    for (size_t i = 0; i < b.size(); ++i) {
        Law(b[i] >= std::ssize(a) || result[i] == a[b[i]], "R(i) = A(B(i))");
    }
}

void CheckDivide(const Offsets& a, const Offsets& b, const Offsets& tile, const Offsets& rest)
{
    const Offsets indices = Sums(b, StartsOfCopies(b, std::ssize(a)));
    Law(tile.size() == b.size(), "the tile has the size of B");
    CheckComposition(a, indices, Sums(tile, rest));
    if (indices.size() == a.size() && IsInjective(b)) {
        Law(Sorted(Sums(tile, rest)) == Sorted(a), "an exact division reorders the offsets of A");
    }
}

void CheckProduct(const Offsets& a, const Offsets& b, const Offsets& block, const Offsets& repeat)
{
    Law(block == a, "the first mode is A");
    CheckComposition(StartsOfCopies(a, std::ssize(a) * (std::ranges::max(b) + 1)), b, repeat);
    Law(!IsInjective(a) || !IsInjective(b) || IsInjective(Sums(block, repeat)), "R is injective if A and B are");
}

using CheckPair = void (*)(const Offsets& a, const Offsets& b, const Offsets& first, const Offsets& second);

void CheckComposed(const Node* a, const Node* tiler, const Node* result)
{
    if (tiler->kind != Kind::ByMode) {
        CheckComposition(OffsetsOf(a), OffsetsOf(tiler), OffsetsOf(result));
        for (int mode = 0; tiler->kind == Kind::Tuple && mode < RankOf(tiler); ++mode) {
            Law(RankOf(result) == RankOf(tiler), "R has the modes of B");
            CheckComposed(a, ModeOf(tiler, mode), ModeOf(result, mode));
        }
        return;
    }
    Law(RankOf(result) == RankOf(a), "R has the modes of A");
    for (int mode = 0; mode < RankOf(a); ++mode) {
        if (mode < RankOf(tiler)) {
            CheckComposed(ModeOf(a, mode), ModeOf(tiler, mode), ModeOf(result, mode));
        } else {
            Law(OffsetsOf(ModeOf(result, mode)) == OffsetsOf(ModeOf(a, mode)), "later modes stay");
        }
    }
}

void CheckLogical(CheckPair check, const Node* a, const Node* tiler, const Node* result)
{
    const bool byMode = tiler->kind == Kind::ByMode;
    Law(RankOf(result) == (byMode ? RankOf(a) : 2), "the rank of R");
    if (!byMode) {
        check(OffsetsOf(a), OffsetsOf(tiler), OffsetsOf(ModeOf(result, 0)), OffsetsOf(ModeOf(result, 1)));
    }
    for (int mode = 0; byMode && mode < RankOf(a); ++mode) {
        if (mode < RankOf(tiler)) {
            CheckLogical(check, ModeOf(a, mode), ModeOf(tiler, mode), ModeOf(result, mode));
        } else {
            Law(OffsetsOf(ModeOf(result, mode)) == OffsetsOf(ModeOf(a, mode)), "later modes stay");
        }
    }
}

// `first` and `second` are the entries of the two halves.
void CheckUnzipped(CheckPair check, const Node* a, const Node* tiler, const Modes& first, const Modes& second)
{
    if (tiler->kind != Kind::ByMode) {
        check(OffsetsOf(a), OffsetsOf(tiler), OffsetsOfAll(first), OffsetsOfAll(second));
        return;
    }
    Law(std::ssize(first) == RankOf(tiler) && std::ssize(second) == RankOf(a), "the ranks of the halves");
    for (int mode = 0; mode < RankOf(a); ++mode) {
        if (mode < RankOf(tiler)) {
            CheckUnzipped(check, ModeOf(a, mode), ModeOf(tiler, mode), ModesOf(first[mode]), ModesOf(second[mode]));
        } else {
            Law(OffsetsOf(second[mode]) == OffsetsOf(ModeOf(a, mode)), "later modes stay");
        }
    }
}

void CheckZipped(CheckPair check, const Node* a, const Node* tiler, const Node* result)
{
    Law(RankOf(result) == 2, "R has two modes");
    CheckUnzipped(check, a, tiler, ModesOf(ModeOf(result, 0)), ModesOf(ModeOf(result, 1)));
}

void CheckTiled(CheckPair check, const Node* a, const Node* tiler, const Node* result)
{
    const Modes modes = ModesOf(result);
    CheckUnzipped(check, a, tiler, ModesOf(modes[0]), {modes.begin() + 1, modes.end()});
}

void CheckFlat(CheckPair check, const Node* a, const Node* tiler, const Node* result)
{
    const Modes modes = ModesOf(result);
    const bool divides = check == CheckDivide;
    auto split = modes.begin() + RankOf(divides || tiler->kind == Kind::ByMode ? tiler : a);
    while (divides && tiler->kind == Kind::Leaf && split + 1 != modes.end() &&
           std::ssize(OffsetsOfAll({modes.begin(), split})) < tiler->extent) {
        ++split;
    }
    CheckUnzipped(check, a, tiler, {modes.begin(), split}, {split, modes.end()});
}

void CheckInterleaved(const Node* a, const Node* b, const Node* result, int blockAt)
{
    Law(RankOf(result) == std::max(RankOf(a), RankOf(b)), "R has the larger rank");
    Modes block;
    Modes repeat;
    for (const Node* mode : ModesOf(result)) {
        const int index = static_cast<int>(block.size());
        Law(RankOf(mode) == 2, "each mode is a pair");
        block.push_back(ModeOf(mode, blockAt));
        repeat.push_back(ModeOf(mode, 1 - blockAt));
        Law(OffsetsOf(block.back()) == (index < RankOf(a) ? OffsetsOf(ModeOf(a, index)) : Offsets{0}), "mode k of A");
        Law(OffsetsOf(repeat.back()).size() == (index < RankOf(b) ? OffsetsOf(ModeOf(b, index)).size() : 1),
            "mode k of B");
    }
    CheckProduct(OffsetsOf(a), OffsetsOf(b), OffsetsOfAll(block), OffsetsOfAll(repeat));
}

// outer(inner(i)) = i
void CheckInverse(const Offsets& outer, const Offsets& inner)
{
    for (int64_t i = 0; i < std::ssize(inner); ++i) {
        Law(inner[i] < std::ssize(outer) && outer[inner[i]] == i, "the inverse undoes the layout");
    }
}

void CheckRightInverse(const Offsets& a, const Offsets& result)
{
    CheckInverse(a, result);
    Law(!IsInjective(a) || std::ranges::count(a, std::ssize(result)) == 0, "Size(R) is the first offset that A misses");
}

void CheckFlattened(const Node* a, const Node* profile, const Node* result, bool filters)
{
    if (profile->kind != Kind::ByMode) {
        Law(result->span == 1 || result->span == RankOf(result) + 1, "R is flat");
        Law(filters ? Distinct(OffsetsOf(result)) == Distinct(OffsetsOf(a)) : OffsetsOf(result) == OffsetsOf(a),
            "R(i) = A(i), or for a filter the same offsets");
        return;
    }
    Law(RankOf(result) == RankOf(a), "R has the modes of A");
    for (int mode = 0; mode < RankOf(a); ++mode) {
        if (mode < RankOf(profile)) {
            CheckFlattened(ModeOf(a, mode), ModeOf(profile, mode), ModeOf(result, mode), filters);
        } else {
            Law(OffsetsOf(ModeOf(result, mode)) == OffsetsOf(ModeOf(a, mode)), "later modes stay");
        }
    }
}

void CheckNesting(const Node* a, const Node* result)
{
    Law(std::equal(a, Next(a), result, Next(result), [](const Node& x, const Node& y) { return x.span == y.span; }),
        "R is nested like A");
}

void CheckRecast(const Node* wide, int64_t factor, const Node* narrow)
{
    CheckNesting(wide, narrow);
    Offsets parts;
    for (const int64_t offset : OffsetsOf(wide)) {
        for (int64_t part = 0; part < factor; ++part) {
            parts.push_back(factor * offset + part);
        }
    }
    Law(Sorted(parts) == Sorted(OffsetsOf(narrow)), "the same bytes");
}

void CheckCommon(const Offsets& a, const Offsets& b, const Offsets& result)
{
    CheckInverse(a, result);
    CheckInverse(b, result);
    const auto next = std::ranges::find(a, std::ssize(result)) - a.begin();
    Law(!IsInjective(a) || !IsInjective(b) || next >= std::ssize(a) || next >= std::ssize(b) || b[next] != a[next],
        "no longer run is shared");
}

void CheckAlignment(const Offsets& a, int64_t result)
{
    const auto fallsInRuns = [sorted = Sorted(a)](int64_t run) {
        bool whole = std::ssize(sorted) % run == 0;
        for (int64_t i = 0; whole && i < std::ssize(sorted); ++i) {
            whole = i % run == 0 ? sorted[i] % run == 0 : sorted[i] == sorted[i - 1] + 1;
        }
        return whole;
    };
    for (int64_t run = result; IsInjective(a) && run <= std::ssize(a); run += result) {
        Law(fallsInRuns(run) == (run == result), "the longest aligned runs");
    }
}

// The strides of `ranked` give the order.
void CheckCompact(const Node* ranked, const Node* result, bool keepsZeros)
{
    CheckNesting(ranked, result);
    for (int i = 0; i < ranked->span; ++i) {
        Law(result[i].extent == ranked[i].extent, "R has the shape of A");
        Law(ranked[i].extent == 1 || (result[i].stride == 0) == (keepsZeros && ranked[i].stride == 0),
            "only a stride of 0 gives one");
        for (int j = 0; j < ranked->span; ++j) {
            Law(ranked[i].extent == 1 || ranked[j].extent == 1 || ranked[i].stride >= ranked[j].stride ||
                    result[i].stride < result[j].stride,
                "the strides keep their order");
        }
    }
    int64_t moving = 1;
    for (int i = 0; i < result->span; ++i) {
        moving *= result[i].stride != 0 ? result[i].extent : 1;
    }
    const Offsets offsets = Distinct(OffsetsOf(result));
    Law(std::ssize(offsets) == moving && offsets.back() == moving - 1, "R has no gaps and no overlaps");
}

void CheckTileToShape(const Node* block, const Node* target, const Node* result)
{
    Law(RankOf(result) == RankOf(target), "R has the rank of the shape");
    Tree counts{};
    Tree firsts{};
    for (int mode = 0; mode < RankOf(target); ++mode) {
        const Offsets copies = OffsetsOf(ModeOf(ModeOf(result, mode), 1));
        const int64_t size = mode < RankOf(block) ? std::ssize(OffsetsOf(ModeOf(block, mode))) : 1;
        Law(std::ssize(copies) == (ModeOf(target, mode)->extent + size - 1) / size, "the fewest copies cover the mode");
        counts.AddLeaf(std::ssize(copies), 0);
        firsts.AddLeaf(1, copies.size() > 1 ? copies[1] : 0);
    }
    for (int i = 0; i < counts.count; ++i) {
        counts.nodes[i].stride = 1;
        for (int j = 0; j < counts.count; ++j) {
            const bool before = counts.nodes[j].extent > 1 && firsts.nodes[j].stride < firsts.nodes[i].stride;
            Law(!before || ModeOf(target, j)->stride <= ModeOf(target, i)->stride, "the copies follow the order");
            counts.nodes[i].stride *= before ? counts.nodes[j].extent : 1;
        }
    }
    Tree grid{};
    grid.AddFlat(counts);
    CheckInterleaved(block, grid.Root(), result, 0);
}

void CheckNullspace(const Offsets& a, const Offsets& result)
{
    Offsets zeros;
    for (int64_t i = 0; i < std::ssize(a); ++i) {
        if (a[i] == 0) {
            zeros.push_back(i);
        }
    }
    Law(result == zeros, "the indices that A maps to 0");
}

void CheckDistributed(int64_t size, int64_t count, const Offsets& result)
{
    Law(std::ssize(result) == std::gcd(size, count), "R is as large as divides both");
    Law(result == Distinct(result), "R increases");
    Law(std::ssize(StartsOfCopies(result, size)) * std::ssize(result) == size, "R divides the shape evenly");
}

void Check(LayoutOp operation, const Node* a, const Node* b, const Node* result)
{
    switch (operation) {
    case LayoutOp::Flatten:
    case LayoutOp::Coalesce: return CheckFlattened(a, a, result, false);
    case LayoutOp::Filter: return CheckFlattened(a, a, result, true);
    case LayoutOp::RightInverse: return CheckRightInverse(OffsetsOf(a), OffsetsOf(result));
    case LayoutOp::LeftInverse: return CheckInverse(OffsetsOf(result), OffsetsOf(a));
    case LayoutOp::Complement:
        return Law(OffsetsOf(result) == StartsOfCopies(OffsetsOf(a), b->extent), "R fills the gaps");
    case LayoutOp::Composition: return CheckComposed(a, b, result);
    case LayoutOp::LogicalDivide: return CheckLogical(CheckDivide, a, b, result);
    case LayoutOp::ZippedDivide: return CheckZipped(CheckDivide, a, b, result);
    case LayoutOp::TiledDivide: return CheckTiled(CheckDivide, a, b, result);
    case LayoutOp::FlatDivide: return CheckFlat(CheckDivide, a, b, result);
    case LayoutOp::LogicalProduct: return CheckLogical(CheckProduct, a, b, result);
    case LayoutOp::ZippedProduct: return CheckZipped(CheckProduct, a, b, result);
    case LayoutOp::TiledProduct: return CheckTiled(CheckProduct, a, b, result);
    case LayoutOp::BlockedProduct: return CheckInterleaved(a, b, result, 0);
    case LayoutOp::RakedProduct: return CheckInterleaved(a, b, result, 1);
    case LayoutOp::FlatProduct: return CheckFlat(CheckProduct, a, b, result);
    case LayoutOp::CoalesceModes: return CheckFlattened(a, b, result, false);
    case LayoutOp::FilterModes: return CheckFlattened(a, b, result, true);
    case LayoutOp::TileToShape: return CheckTileToShape(a, b, result);
    case LayoutOp::Upcast: return CheckRecast(result, b->extent, a);
    case LayoutOp::Downcast: return CheckRecast(a, b->extent, result);
    case LayoutOp::MaxCommonLayout: return CheckCommon(OffsetsOf(a), OffsetsOf(b), OffsetsOf(result));
    case LayoutOp::DomainDistribute: return CheckDistributed(std::ssize(OffsetsOf(a)), b->extent, OffsetsOf(result));
    case LayoutOp::FilterZeros:
        CheckNesting(a, result);
        Law(std::ranges::count(OffsetsOf(result), 0) == 1, "no stride of 0 is left");
        return Law(Distinct(OffsetsOf(result)) == Distinct(OffsetsOf(a)), "the same offsets");
    case LayoutOp::Nullspace: return CheckNullspace(OffsetsOf(a), OffsetsOf(result));
    case LayoutOp::MakeLayoutLike: return CheckCompact(a, result, true);
    case LayoutOp::MakeOrderedLayout: return CheckCompact(a, result, false);
    case LayoutOp::MaxAlignment: return CheckAlignment(OffsetsOf(a), std::ssize(OffsetsOf(result)));
    default: return Law(false, "the operation gives a layout");
    }
}

} // namespace

Answer Solve(const Problem& problem)
{
    return Attempt([&] { return algebra::EvaluateKnown(problem.operation, problem.a, problem.b); });
}

std::string Describe(const Problem& problem)
{
    return std::string(NameOf(problem.operation)) + " " + algebra::ShortText(problem.a.Root()).Get() + " " +
           (problem.b.count > 0 ? algebra::ShortText(problem.b.Root()).Get() : "");
}

Offsets OffsetsOf(const Node* layout)
{
    if (layout->kind != Kind::Leaf) {
        return OffsetsOfAll(ModesOf(layout));
    }
    Offsets offsets(layout->extent);
    for (int64_t i = 0; i < layout->extent; ++i) {
        offsets[i] = i * layout->stride;
    }
    return offsets;
}

std::string BrokenLaw(const Problem& problem, const DynamicLayout& result)
try {
    Check(problem.operation, problem.a.Root(), problem.b.Root(), result.Nodes().Root());
    return "";
} catch (const Broken& broken) {
    return Describe(problem) + " = " + algebra::ShortText(result.Nodes().Root()).Get() + " breaks: " + broken.law;
}

std::string FaultOfTyped(const Problem& problem, const Answer& typed, PastTheEnd pastTheEnd)
{
    const Answer known = Solve(problem);
    if (!typed.layout) {
        const bool excused = !known.layout || typed.refusal.find("does not merge") != std::string::npos;
        return excused ? "" : Describe(problem) + " is refused only when typed: " + typed.refusal;
    }
    // Inside A, the laws of these operations fix every offset.
    const bool composes = problem.operation >= LayoutOp::Composition && problem.operation <= LayoutOp::FlatDivide;
    // Between equal strides, these prefer a static one.
    const bool breaksTies = problem.operation == LayoutOp::Downcast || problem.operation == LayoutOp::TileToShape ||
                            problem.operation == LayoutOp::MakeLayoutLike ||
                            problem.operation == LayoutOp::MakeOrderedLayout;
    const bool lawsSuffice = pastTheEnd == PastTheEnd::Free && (composes || breaksTies);
    if (known.layout && !lawsSuffice &&
        OffsetsOf(known.layout->Nodes().Root()) != OffsetsOf(typed.layout->Nodes().Root())) {
        return Describe(problem) + " = " + algebra::ShortText(known.layout->Nodes().Root()).Get() + ", but typed " +
               algebra::ShortText(typed.layout->Nodes().Root()).Get();
    }
    return BrokenLaw(problem, *typed.layout);
}

} // namespace fractile::test
