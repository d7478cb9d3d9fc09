// Unwritten bytes in Mmad and the copy out of L0C.
#include <algorithm>

#include <fractile/numeric/integer.hpp>

#include "device/check/unwritten/flow.hpp"
#include "device/units/cube/fixpipe/rules.hpp"
#include "device/units/cube/mmad/sparse.hpp"

namespace fractile::check {
namespace {

uint64_t StripStepOf(const isa::Mmad& mmad) { return uint64_t{kSumLineBytes} * RoundUp(mmad.m, kFractalLines); }

// Of inspected bytes. Taints mean nothing in a chunk that is written.
bool HasOneTaint(const Shadow& shadow, uint64_t offset, uint64_t bytes)
{
    const Taint* taints = shadow.Taints() + offset;
    return !shadow.IsChunkWritten(offset) && !shadow.IsChunkWritten(offset + bytes - 1) && *taints != kWritten &&
           std::equal(taints + 1, taints + bytes, taints);
}

} // namespace

void Flow::TaintRow(const isa::Mmad& mmad, uint64_t row, Taint taint)
{
    Shadow& shadow = ShadowAt(mmad.c);
    for (uint64_t strip = 0; strip < DivideUp(mmad.n, kFractalLines); ++strip) {
        shadow.Set(mmad.c.offset + strip * StripStepOf(mmad) + row * kSumLineBytes, kSumLineBytes, taint);
    }
}

void Flow::TaintColumn(const isa::Mmad& mmad, uint64_t column, Taint taint)
{
    Shadow& shadow = ShadowAt(mmad.c);
    const isa::Address strip = mmad.c + static_cast<int64_t>(column / kFractalLines * StripStepOf(mmad));
    shadow.BeginChange(units::Range::Of(strip, mmad.m * kSumLineBytes));
    for (uint64_t row = 0; row < mmad.m; ++row) {
        std::fill_n(shadow.Taints() + strip.offset + row * kSumLineBytes + column % kFractalLines * kBytesOfSum,
                    kBytesOfSum, taint);
    }
}

void Flow::TaintPaddingRows(const isa::Mmad& mmad)
{
    const uint64_t rows = RoundUp(mmad.m, kFractalLines) - mmad.m;
    if (rows == 0) {
        return;
    }
    const Taint taint = block_.origins.TaintFor({site_, call_, Space::L0C, true});
    Shadow& shadow = ShadowAt(mmad.c);
    for (uint64_t strip = 0; strip < DivideUp(mmad.n, kFractalLines); ++strip) {
        shadow.Set(mmad.c.offset + strip * StripStepOf(mmad) + mmad.m * kSumLineBytes, rows * kSumLineBytes, taint);
    }
}

// What a device makes of an index of 3 is not published. It cannot matter to a weight of 0.
void Flow::MarkStrayWeights(const isa::Mmad& mmad)
{
    using units::mmad::WeightPair;
    if (!mmad.sparse) {
        return;
    }
    const units::mmad::SparseFactor right(context_.memory, mmad);
    for (uint64_t column = 0; column < mmad.n; ++column) {
        for (uint64_t index = 0; index < DivideUp(mmad.k, WeightPair::kRows); ++index) {
            const WeightPair pair = right.At(column, index);
            const auto isStray = [&](int which) { return pair.indices[which] == 3 && pair.weights[which] != 0; };
            if (!isStray(0) && !isStray(1)) {
                continue;
            }
            const isa::Address weights = mmad.b + static_cast<int64_t>(right.OffsetOf(column, index));
            if (Read(weights, 2) == kWritten && Read(isa::IndicesOf(weights), 1) == kWritten) {
                const report::Message why =
                    report::Say("{}: a weight in column {} of B has the index 3, but an index must be 0, 1 or 2; the "
                                "second of a pair counts from the second row of its four",
                                call_, column);
                TaintColumn(mmad, column, block_.origins.TaintFor(std::make_shared<const Cause>(Cause{site_, why})));
                break;
            }
        }
    }
}

// Row i of A taints row i of C, and column j of B column j; what lies past k in either is never used.
void Flow::PassOnOperands(const isa::Mmad& mmad)
{
    // The operand is `lines` rows of A or columns of B, each `depth` bytes long, in fractals of 16 lines of `width`.
    const auto taintsOf = [&](const isa::Address& start, uint64_t lines, uint64_t depth, uint64_t width,
                              uint64_t lineStep, uint64_t depthStep) {
        std::vector<Taint> taints(lines);
        const Shadow& shadow = ShadowAt(start);
        for (uint64_t done = 0; done < depth; done += width) {
            for (uint64_t first = 0; first < lines; first += kFractalLines) {
                const uint64_t fractal = first / kFractalLines * lineStep + done / width * depthStep;
                if (shadow.IsChunkWritten(start.offset + fractal)) {
                    continue;
                }
                for (uint64_t line = first; line < std::min(lines, first + kFractalLines); ++line) {
                    if (taints[line] == kWritten) {
                        taints[line] = Read(start + static_cast<int64_t>(fractal + (line - first) * width),
                                            std::min(width, depth - done));
                    }
                }
            }
        }
        return taints;
    };
    const auto passOn = [&](const std::vector<Taint>& taints, auto taintLine) {
        for (uint64_t line = 0; line < taints.size(); ++line) {
            if (taints[line] != kWritten) {
                (this->*taintLine)(mmad, line, taints[line]);
            }
        }
    };

    const uint64_t depth = mmad.DepthBytes();
    const uint64_t columns = RoundUp(mmad.n, kFractalLines);
    if (mmad.left == isa::Mmad::Left::Vector) {
        passOn({Read(mmad.a, depth)}, &Flow::TaintRow);
    } else if (mmad.left == isa::Mmad::Left::NZ) {
        passOn(taintsOf(mmad.a, mmad.m, depth, kLineBytes, kFractalBytes, RoundUp(mmad.m, kFractalLines) * kLineBytes),
               &Flow::TaintRow);
    } else {
        passOn(taintsOf(mmad.a, mmad.m, depth, kLineBytes, mmad.PaddedLeftDepthBytes() * kFractalLines, kFractalBytes),
               &Flow::TaintRow);
    }
    const uint64_t rightDepth = mmad.RightDepthBytes();
    passOn(taintsOf(mmad.b, columns, rightDepth, kLineBytes, kFractalBytes, columns * kLineBytes), &Flow::TaintColumn);
    if (mmad.sparse) {
        constexpr uint64_t kWidth = kLineBytes / isa::kWeightsPerIndexByte;
        passOn(taintsOf(isa::IndicesOf(mmad.b), columns, DivideUp(rightDepth, isa::kWeightsPerIndexByte), kWidth,
                        kFractalLines * kWidth, columns * kWidth),
               &Flow::TaintColumn);
    }
    if (mmad.scaled) {
        const uint64_t groups = DivideUp(mmad.k, kElementsPerScale);
        const uint64_t lineStep = RoundUp(groups, 2) * kFractalLines;
        passOn(taintsOf(mmad.ScalesOfA(), mmad.m, groups, 2, lineStep, kLineBytes), &Flow::TaintRow);
        passOn(taintsOf(mmad.ScalesOfB(), columns, groups, 2, lineStep, kLineBytes), &Flow::TaintColumn);
    }
    if (mmad.start == isa::Mmad::Start::BiasRow) {
        std::vector<Taint> taints(columns);
        for (uint64_t column = 0; column < columns; ++column) {
            taints[column] = Read(mmad.bias + static_cast<int64_t>(column * kBytesOfSum), kBytesOfSum);
        }
        passOn(taints, &Flow::TaintColumn);
    }
}

void Flow::PassOn(const isa::Mmad& mmad, const units::Footprint& footprint)
{
    const units::Range& result = (footprint.end() - 1)->range;
    if (mmad.start == isa::Mmad::Start::Matrix) {
        std::vector<Taint> taints(result.bytes / kBytesOfSum);
        for (uint64_t cell = 0; cell < taints.size(); ++cell) {
            taints[cell] = Read(mmad.bias + static_cast<int64_t>(cell * kBytesOfSum), kBytesOfSum);
        }
        for (uint64_t cell = 0; cell < taints.size(); ++cell) {
            ShadowAt(mmad.c).Set(mmad.c.offset + cell * kBytesOfSum, kBytesOfSum, taints[cell]);
        }
    } else if (mmad.start == isa::Mmad::Start::Accumulate) {
        ShadowAt(mmad.c).NameFirstReader(result, OwnTaint(Space::L0C));
    } else {
        MarkDestinationsWritten(footprint);
    }
    PassOnOperands(mmad);
}

// The rows of A past m are never used, and those of C become padding whatever they held.
void Flow::FollowProduct(const isa::Mmad& mmad, const units::Footprint& footprint)
{
    const uint64_t rows = RoundUp(mmad.m, kFractalLines);
    const auto inspectRows = [&](const units::Range& whole, uint64_t rowBytes) {
        const units::Loop strips{whole.bytes / (rows * rowBytes), static_cast<int64_t>(rows * rowBytes)};
        return ShadowAt(whole.start).Inspect(units::Range::Of(whole.start, mmad.m * rowBytes, {strips}));
    };
    const bool leftHasStrips =
        mmad.left == isa::Mmad::Left::NZ || (mmad.left != isa::Mmad::Left::Vector && rows == kFractalLines);
    bool tainted = false;
    for (const units::Access& access : footprint) {
        if (access.use == units::Use::Update) {
            tainted = inspectRows(access.range, kSumLineBytes) || tainted;
        } else if (&access == footprint.begin() && leftHasStrips) {
            tainted = inspectRows(access.range, kLineBytes) || tainted;
        } else if (access.use == units::Use::Read) {
            tainted = ShadowAt(access.range.start).Inspect(access.range) || tainted;
        }
    }
    tainted ? PassOn(mmad, footprint) : MarkDestinationsWritten(footprint);
    MarkStrayWeights(mmad);
    TaintPaddingRows(mmad);
}

void Flow::PassOnOneCopy(const isa::Fixpipe& copy, bool hasParameters)
{
    // An NZ destination does not say where its padding starts, only that it lies within the last fractals.
    const bool fractal = copy.format == isa::Fixpipe::Format::NZ;
    const uint64_t rows = fractal ? RoundUp(copy.m, kFractalLines) - kFractalLines + 1 : copy.m;
    const uint64_t width = std::max(copy.StripWidth(), kFractalLines);
    const uint64_t columns = fractal ? RoundUp(copy.n, width) - width + 1 : copy.n;

    const Shadow& source = ShadowAt(copy.src);
    const bool hasMarks = block_.origins.HasMarks();
    const uint64_t searchedRows = hasMarks ? copy.m : rows;
    const uint64_t searchedColumns = hasMarks ? copy.n : columns;
    const bool staysOnChipByRows = copy.dst.space != Space::GM && copy.format == isa::Fixpipe::Format::ND;
    for (uint64_t first = 0; first < searchedColumns; first += kFractalLines) {
        const uint64_t count = std::min<uint64_t>(kFractalLines, searchedColumns - first);
        const isa::Address parameters = copy.parameters + static_cast<int64_t>(first * sizeof(uint64_t));
        const bool parametersTainted = hasParameters && Read(parameters, count * sizeof(uint64_t)) != kWritten;
        for (uint64_t row = 0; row < searchedRows; ++row) {
            const isa::Address line =
                copy.src + static_cast<int64_t>(first / kFractalLines * copy.srcStripStep + row * copy.srcRowStep);
            if (!parametersTainted && source.TaintOf(line.offset, count * kBytesOfSum) == kWritten) {
                continue;
            }
            // A row of padding has one taint throughout, and its cells stay side by side.
            const bool isOneRun = staysOnChipByRows && HasOneTaint(source, line.offset, count * kBytesOfSum);
            const uint64_t together = isOneRun ? count : 1;
            for (uint64_t column = 0; column < count; column += together) {
                isa::Address address = line + static_cast<int64_t>(column * kBytesOfSum);
                Taint taint = Read(address, kBytesOfSum);
                if (taint == kWritten && parametersTainted) {
                    address = parameters + static_cast<int64_t>(column * sizeof(uint64_t));
                    taint = Read(address, sizeof(uint64_t));
                }
                const Cause* cause = block_.origins.CauseOf(taint);
                const Cause* readOfGm = block_.origins.ReadOfGm(taint);
                // A mark counts in the padding too, unless this copy reads the sums with the step that they have.
                const bool isMark = cause != readOfGm;
                if (isMark ? cause->rightAtStripStep != 0 && cause->rightAtStripStep == copy.srcStripStep
                           : row >= rows || first + column >= columns) {
                    continue;
                }
                const uint64_t target = units::PlaceOf(copy, row, first + column).offset;
                if (taint != kWritten && copy.dst.space != Space::GM) {
                    ShadowAt(copy.dst).Set(target, together * BitsOf(copy.dstType) / 8, taint);
                } else if (readOfGm != nullptr) {
                    gm_.NoteDerivedStore(target, BitsOf(copy.dstType) / 8, *readOfGm, call_, site_);
                } else if (taint != kWritten) {
                    Report(address, taint, "stores to GM");
                    return;
                }
            }
        }
    }
}

void Flow::PassOn(const isa::Fixpipe& copy, const units::Footprint& footprint)
{
    MarkDestinationsWritten(footprint);
    const bool hasParameters = std::ranges::any_of(
        footprint, [](const units::Access& access) { return access.range.start.space == Space::FixBuffer; });
    for (uint64_t batch = 0; batch < copy.batches.count; ++batch) {
        isa::Fixpipe one = copy;
        one.dst = copy.dst + static_cast<int64_t>(batch * copy.batches.dstStep);
        one.src = copy.src + static_cast<int64_t>(batch * copy.batches.srcStep);
        if (copy.split == isa::Fixpipe::Split::None) {
            PassOnOneCopy(one, hasParameters);
        } else {
            PassOnOneCopy(one.Half(0), hasParameters);
            PassOnOneCopy(one.Half(1), hasParameters);
        }
    }
}

} // namespace fractile::check
