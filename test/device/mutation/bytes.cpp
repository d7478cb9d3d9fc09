#include "device/mutation/bytes.hpp"

namespace fractile::mutation {
namespace {

uint64_t Ceiling(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }

class Touches {
public:
    explicit Touches(const VisitBytes& visit) : visit_(visit) {}

    void operator()(const isa::Burst& burst) const
    {
        const uint64_t written = burst.padding.left + burst.bytes + burst.padding.right;
        for (uint64_t batch = 0; batch < burst.batches.count && burst.bytes != 0; ++batch) {
            for (uint64_t line = 0; line < burst.lines.count; ++line) {
                Read(burst.src, batch * burst.batches.srcStep + line * burst.lines.srcStep, burst.bytes);
                Write(burst.dst, batch * burst.batches.dstStep + line * burst.lines.dstStep,
                      written + (line + 1 == burst.lines.count ? burst.padding.tail : 0));
            }
        }
    }

    void operator()(const isa::Widen& widen) const
    {
        for (uint64_t line = 0; line < widen.lines.count; ++line) {
            Read(widen.src, line * widen.lines.srcStep, widen.elements * 2);
            Write(widen.dst, line * widen.lines.dstStep, widen.elements * 4);
        }
    }

    void operator()(const isa::NdToNz& copy) const
    {
        const uint64_t size = copy.elementBytes;
        for (uint64_t matrix = 0; matrix < copy.matrices.count; ++matrix) {
            for (uint64_t row = 0; row < copy.rows; ++row) {
                for (uint64_t column = 0; column < copy.columns; ++column) {
                    const uint64_t offset =
                        copy.columnMajor ? column * copy.srcPitch + row * size : row * copy.srcPitch + column * size;
                    Read(copy.src, matrix * copy.matrices.srcStep + offset, size);
                }
                for (uint64_t strip = 0; strip * 32 < copy.columns * size; ++strip) {
                    Write(copy.dst, matrix * copy.matrices.dstStep + strip * copy.dstStripStep + row * copy.dstRowStep,
                          32);
                }
            }
        }
    }

    void operator()(const isa::Load2D& load) const
    {
        for (uint64_t repeat = 0; repeat < load.repeats.count; ++repeat) {
            Fractals(load.src + repeat * load.repeats.srcStep, load.rows, load.columns, load.srcSteps, false);
            Fractals(load.dst + repeat * load.repeats.dstStep, load.DstRows(), load.DstColumns(), load.dstSteps, true);
        }
    }

    void operator()(const isa::Img2Col& load) const
    {
        const uint64_t c0 = 256 / load.elementBits;
        const uint64_t taps = uint64_t{load.height.filter} * load.width.filter;
        const int64_t across = load.width.Outputs();
        const int64_t lastRow = std::min<int64_t>(load.mStart + load.m, across * load.height.Outputs());
        for (int64_t row = load.mStart; row < lastRow; ++row) {
            for (uint64_t column = load.kStart; column < load.kStart + load.k; ++column) {
                const uint64_t group = column / (taps * c0);
                const uint64_t channels = std::min(c0, load.channels - group * c0);
                const uint64_t within = column - group * taps * c0;
                const int64_t tap = within / channels;
                const int64_t y = Along(load.height, row / across, tap / load.width.filter);
                const int64_t x = Along(load.width, row % across, tap % load.width.filter);
                if (within < taps * channels && y >= 0 && x >= 0) {
                    const uint64_t element = group * load.height.extent * load.width.extent * c0 +
                                             (y * load.width.extent + x) * channels + within % channels;
                    Read(load.src, element * load.elementBits / 8, Ceiling(load.elementBits, 8));
                }
            }
        }
        Fractals(load.dst, Ceiling(load.transpose ? load.k : load.m, 16), Ceiling(load.transpose ? load.m : load.k, c0),
                 load.dstSteps, true);
    }

    void operator()(const isa::Fill& fill) const
    {
        for (uint64_t line = 0; line < fill.lines.count; ++line) {
            Write(fill.dst, line * fill.lines.dstStep, fill.bytes);
        }
    }

    void operator()(const isa::Mmad& mmad) const
    {
        if (mmad.m == 0 || mmad.n == 0 || mmad.k == 0) {
            return;
        }
        const uint64_t rows = Ceiling(mmad.m, 16) * 16;
        const uint64_t columns = Ceiling(mmad.n, 16) * 16;
        Read(mmad.a, 0, mmad.left == isa::Mmad::Left::Vector ? mmad.DepthBytes() : rows * mmad.PaddedLeftDepthBytes());
        Read(mmad.b, 0, columns * Ceiling(mmad.DepthBytes(), 32) * 32);
        if (mmad.scaled) {
            Read(mmad.ScalesOfA(), 0, rows * Ceiling(mmad.k, 64) * 2);
            Read(mmad.ScalesOfB(), 0, columns * Ceiling(mmad.k, 64) * 2);
        }
        if (mmad.start == isa::Mmad::Start::BiasRow || mmad.start == isa::Mmad::Start::Matrix) {
            Read(mmad.bias, 0, (mmad.start == isa::Mmad::Start::Matrix ? rows : 1) * columns * 4);
        }
        Write(mmad.c, 0, rows * columns * 4);
    }

    void operator()(const isa::Fixpipe& copy) const
    {
        if (copy.split != isa::Fixpipe::Split::None) {
            (*this)(copy.Half(0));
            (*this)(copy.Half(1));
            return;
        }
        const bool readsParameters = ArchitectureOf(kDefaultArchitecture).quantModes.vector.Has(copy.mode);
        const uint64_t size = BitsOf(copy.dstType) / 8;
        for (uint64_t batch = 0; batch < copy.batches.count; ++batch) {
            for (uint64_t i = 0; i < copy.m; ++i) {
                for (uint64_t j = 0; j < copy.n; ++j) {
                    Read(copy.src,
                         batch * copy.batches.srcStep + j / 16 * copy.srcStripStep + i * copy.srcRowStep + j % 16 * 4,
                         4);
                    Read(copy.parameters, j * 8, readsParameters ? 8 : 0);
                    Write(copy.dst, batch * copy.batches.dstStep + Place(copy, i, j, size), size);
                }
            }
        }
    }

    void operator()(const isa::Vector& vector) const
    {
        const vector::Scalar scalar = vector.choices.scalar;
        if (scalar != vector::Scalar::First) {
            Lanes(vector.a, vector.lanes, false);
        }
        if (HasTwoSources(vector.Shape()) && scalar != vector::Scalar::Second) {
            Lanes(vector.b, vector.lanes, false);
        }
        if (vector.scalarIsInUb) {
            Lanes(scalar == vector::Scalar::First ? vector.a : vector.b, {1}, false);
        }
        Lanes(vector.dst, vector.lanes, true);
    }

    void operator()(const VectorCall& call) const
    {
        ForEachElement(call, [&](uint64_t offset, uint64_t count, bool writes) {
            visit_({Space::UB, offset}, count, writes);
        });
    }

    void operator()(const VectorTouch& touch) const
    {
        touch.range.ForEachRun([&](uint64_t offset) { visit_({Space::UB, offset}, touch.range.bytes, touch.writes); });
    }

    void operator()(const ScalarTouch& touch) const { visit_(touch.address, touch.bytes, touch.writes); }

    template <class Synchronisation>
    void operator()(const Synchronisation& /*touchesNothing*/) const
    {
    }

private:
    void Lanes(const isa::VectorOperand& operand, const isa::VectorLanes& lanes, bool writes) const
    {
        const uint64_t bits = BitsOf(operand.type);
        for (uint64_t number = 0; number < lanes.count; ++number) {
            uint64_t offset = number * bits / 8;
            if (lanes.width != 0) {
                const uint64_t lane = number % lanes.width;
                if (lane >= lanes.leading || (lane < 128 && (lanes.holes[lane / 64] >> lane % 64 & 1) != 0)) {
                    continue;
                }
                const uint64_t byte = lane * bits / 8;
                offset = number / lanes.width * operand.repeatStep + byte / 32 * operand.blockStep + byte % 32;
            }
            visit_({Space::UB, operand.offset + offset}, Ceiling(bits, 8), writes);
        }
    }

    // Negative in the padding.
    static int64_t Along(const isa::WindowAxis& axis, int64_t output, int64_t tap)
    {
        const int64_t position = output * axis.stride + tap * axis.dilation - axis.padBefore;
        return position < axis.extent ? position : -1;
    }

    static uint64_t Place(const isa::Fixpipe& copy, uint64_t i, uint64_t j, uint64_t size)
    {
        const uint64_t strip = j / copy.StripWidth();
        switch (copy.format) {
        case isa::Fixpipe::Format::ND: return i * copy.dstPitch + j * size;
        case isa::Fixpipe::Format::DN: return j * copy.dstPitch + i * size;
        default: return strip * copy.dstPitch + (i * copy.WidthOfStrip(strip) + j % copy.StripWidth()) * size;
        }
    }

    void Fractals(isa::Address start, uint64_t rows, uint64_t columns, isa::FractalSteps steps, bool writes) const
    {
        for (uint64_t row = 0; row < rows; ++row) {
            for (uint64_t column = 0; column < columns; ++column) {
                visit_(start + (row * steps.row + column * steps.column), 512, writes);
            }
        }
    }

    void Read(isa::Address start, uint64_t offset, uint64_t count) const { visit_(start + offset, count, false); }
    void Write(isa::Address start, uint64_t offset, uint64_t count) const { visit_(start + offset, count, true); }

    const VisitBytes& visit_;
};

struct Unit {
    Pipe pipe;
    CoreKind core;
};

Unit UnitThatMoves(Space to, Space from)
{
    switch (from) {
    case Space::GM: return {Pipe::MTE2, to == Space::UB ? CoreKind::Vector : CoreKind::Cube};
    case Space::UB: return {to == Space::UB ? Pipe::V : Pipe::MTE3, CoreKind::Vector};
    case Space::L0C: return {Pipe::FIX, CoreKind::Cube};
    default: return {to == Space::GM ? Pipe::MTE3 : to == Space::FixBuffer ? Pipe::FIX : Pipe::MTE1, CoreKind::Cube};
    }
}

Unit UnitThatFills(Space space)
{
    switch (space) {
    case Space::GM: return {Pipe::MTE3, CoreKind::Vector};
    case Space::UB: return {Pipe::V, CoreKind::Vector};
    case Space::L1: return {Pipe::MTE2, CoreKind::Cube};
    default: return UnitThatMoves(space, Space::L1);
    }
}

} // namespace

std::optional<Pipe> PipeOf(const Step& step, CoreKind core)
{
    const auto has = [&](Pipe pipe) { return HasPipe(core, pipe); };
    const auto on = [](Pipe pipe, bool runs) { return runs ? std::optional(pipe) : std::nullopt; };
    const auto by = [&](Unit unit) { return on(unit.pipe, unit.core == core); };
    return std::visit(
        Overloaded{
            [&](const isa::Fill& fill) { return by(UnitThatFills(fill.dst.space)); },
            [&](const isa::Mmad&) {
                return by(Unit{Pipe::M, CoreKind::Cube});
            },
            [&](const isa::Vector&) {
                return by(Unit{Pipe::V, CoreKind::Vector});
            },
            [&](const VectorCall&) {
                return by(Unit{Pipe::V, CoreKind::Vector});
            },
            [&](const VectorTouch&) {
                return by(Unit{Pipe::V, CoreKind::Vector});
            },
            [&](const ScalarTouch&) { return on(Pipe::S, true); },
            [&](const isa::SetFlag& flag) { return on(flag.from, has(flag.from) && has(flag.to)); },
            [&](const isa::WaitFlag& flag) { return on(flag.to, has(flag.from) && has(flag.to)); },
            [&](const isa::SyncAll& all) { return on(Pipe::S, !all.vectorCoresOnly || core == CoreKind::Vector); },
            [&](const auto& other) {
                if constexpr (requires { other.pipe; }) {
                    return on(other.pipe, has(other.pipe));
                } else {
                    return by(UnitThatMoves(other.dst.space, other.src.space));
                }
            }},
        step.action);
}

void ForEachTouch(const Action& action, const VisitBytes& visit) { std::visit(Touches(visit), action); }

} // namespace fractile::mutation
