#include "device/mutation/random_program.hpp"

#include <map>
#include <random>

#include "device/mutation/bytes.hpp"
#include "device/mutation/conflicts.hpp"

namespace fractile::mutation {
namespace {

constexpr uint64_t kGmPitch = 512;
constexpr uint64_t kGmRows = 64;

class Dice {
public:
    explicit Dice(uint32_t seed) : engine_(seed) {}

    uint32_t Below(uint64_t count) { return engine_() % count; }

    template <class Value>
    Value OneOf(std::initializer_list<Value> values)
    {
        return values.begin()[Below(values.size())];
    }

private:
    std::mt19937 engine_;
};

// Draws instructions. GM is a matrix that is mostly touched in tiles, so that the checker's logs merge ranges.
class Instructions {
public:
    Instructions(Dice& dice, const units::Grid& grid, bool makesCalls)
        : dice_(dice), grid_(grid), makesCalls_(makesCalls)
    {
    }

    void AddTo(std::vector<Step>& steps)
    {
        const uint32_t core = dice_.Below(grid_.Cores());
        // Blocks that cannot signal keep to their own rows.
        firstRow_ = grid_.IsMixed() ? 0 : grid_.BlockOf(core) * 2 * kGmRows;
        Step step{grid_.KindOf(core) == CoreKind::Cube ? ForCube() : ForVector(), core};
        step.modes.atomic = dice_.OneOf({isa::Atomic::None, isa::Atomic::None, isa::Atomic::Add, isa::Atomic::Max});
        if (std::holds_alternative<ScalarTouch>(step.action)) {
            step.modes = {};
        }
        steps.push_back(step);
        if (const auto* mmad = std::get_if<isa::Mmad>(&step.action); mmad && mmad->unitFlag != isa::UnitFlag::Off) {
            step.action = CopyOut(mmad->c, mmad->m, mmad->n, isa::UnitFlag::HandOver);
            steps.push_back(step);
        }
    }

private:
    isa::Address In(Space space, uint64_t unit) { return {space, dice_.Below(4096 / unit) * unit}; }

    isa::Address InGm()
    {
        const uint64_t row = firstRow_ + dice_.Below(kGmRows / 4) * 4;
        return {Space::GM, row * kGmPitch + dice_.Below(kGmPitch / 64) * 64 + dice_.OneOf({0, 0, 0, 4})};
    }

    isa::Burst Move(isa::Address dst, isa::Address src)
    {
        const auto stepIn = [&](const isa::Address& address) -> int64_t {
            return address.space == Space::GM ? kGmPitch : dice_.OneOf({64, 128, 192});
        };
        return {dst,
                src,
                dice_.OneOf<uint64_t>({32, 64, 64}),
                {dice_.OneOf<uint64_t>({1, 4, 4}), stepIn(dst), stepIn(src)}};
    }

    isa::Fixpipe CopyOut(isa::Address src, uint32_t m, uint32_t n, isa::UnitFlag flag)
    {
        isa::Fixpipe copy{.dst = InGm(), .src = src, .m = m, .n = n, .srcStripStep = 1024, .dstPitch = kGmPitch};
        copy.unitFlag = flag;
        if (grid_.vectorsPerBlock != 0 && dice_.Below(2) == 0) {
            copy.dst = In(Space::UB, 32);
            copy.dst.vectorCore = dice_.Below(grid_.vectorsPerBlock);
            copy.dstPitch = 128;
        }
        return copy;
    }

    Action ForCube()
    {
        const auto m = dice_.OneOf<uint32_t>({5, 12, 16});
        const auto n = dice_.OneOf<uint32_t>({16, 24, 32});
        switch (dice_.Below(8)) {
        case 0: return Move(In(Space::L1, 32), InGm());
        case 1: return isa::NdToNz{In(Space::L1, 32), InGm(), 2, m, n, false, kGmPitch, 512};
        case 2: return isa::Fill{In(Space::L1, 32), 64, {2, 128}};
        case 3:
        case 4:
            return isa::Load2D{In(dice_.OneOf({Space::L0A, Space::L0B}), 512), In(Space::L1, 32), 16, 1 + n / 32, 1};
        case 5:
            return isa::Mmad{.c = In(Space::L0C, 1024),
                             .a = In(Space::L0A, 512),
                             .b = In(Space::L0B, 512),
                             .m = m,
                             .n = n,
                             .k = 16,
                             .unitFlag = dice_.OneOf({isa::UnitFlag::Off, isa::UnitFlag::HandOver})};
        case 6: return CopyOut(In(Space::L0C, 1024), m, n, isa::UnitFlag::Off);
        default: return ScalarTouch{InGm(), 4, dice_.Below(2) == 0};
        }
    }

    isa::Vector Elementwise()
    {
        const auto operand = [&] {
            return isa::VectorOperand{In(Space::UB, 256).offset, dice_.OneOf({32U, 32U, 64U}),
                                      dice_.OneOf({32U, 256U})};
        };
        using Lanes = isa::VectorLanes;
        return {.dst = operand(),
                .a = operand(),
                .b = operand(),
                .lanes = dice_.OneOf({Lanes{50}, Lanes::Counted(70, 64), Lanes::Leading(9, 2, 64),
                                      Lanes::Masked(0xF00F0000A5A5C380, 0, 2, 64)})};
    }

    VectorCall Call()
    {
        using Name = VectorCall::Name;
        using Form = VectorCall::Form;
        VectorCall call = {};
        call.name = static_cast<Name>(dice_.Below(static_cast<int>(Name::Brcb) + 1));
        call.form = call.name == Name::SumOfRepeats ? dice_.OneOf({Form::Leading, Form::Bits})
                    : call.name == Name::Brcb
                        ? Form::Leading
                        : dice_.OneOf({Form::Count, Form::Leading, Form::Bits, Form::Bits, Form::Counter});
        call.ofHalves = call.name != Name::CastToFloat && call.name != Name::CastToHalf && dice_.Below(2) == 0;
        const uint32_t width = call.ofHalves ? 128 : 64;
        call.repeats = call.form == Form::Counter ? 1 : 1 + dice_.Below(3);
        call.mask[0] = 1 + dice_.Below(call.form == Form::Leading ? width : 2 * width);
        if (call.form == Form::Bits) {
            // Some of these share blocks, and no lane.
            const auto bits = [&] {
                return dice_.OneOf<uint64_t>(
                    {0x5555555555555555, 0xAAAAAAAAAAAAAAAA, 0x00FF00FF00FF00FF, 0xF00F0000A5A5C380, 2});
            };
            call.mask[0] = bits();
            call.mask[1] = call.ofHalves ? bits() : 0;
        }
        for (VectorCall::Operand* operand : {&call.dst, &call.a, &call.b}) {
            *operand = {static_cast<uint32_t>(In(Space::UB, dice_.OneOf({32, 256})).offset),
                        dice_.OneOf({operand == &call.dst ? 1 : 0, 1, 1, 2, 3}),
                        dice_.OneOf({operand == &call.dst ? 8 : 0, 1, 4, 8, 8, 17})};
        }
        return call;
    }

    Action ForVector()
    {
        if (makesCalls_ && dice_.Below(2) == 0) {
            return Call();
        }
        switch (dice_.Below(6)) {
        case 0: return Move(In(Space::UB, 32), InGm());
        case 1: return Move(InGm(), In(Space::UB, 32));
        case 2: return Move(grid_.cubesPerBlock != 0 ? In(Space::L1, 32) : InGm(), In(Space::UB, 32));
        case 3:
            return makesCalls_ ? Action(ScalarTouch{In(Space::UB, 4), 4, dice_.Below(2) == 0, true}) : Elementwise();
        default:
            return ScalarTouch{dice_.OneOf({InGm(), In(Space::UB, 32)}), 4, dice_.Below(2) == 0, dice_.Below(2) == 0};
        }
    }

    Dice& dice_;
    const units::Grid& grid_;
    bool makesCalls_;
    uint64_t firstRow_ = 0;
};

// Appends synchronisation. Each call is a line of its own.
class Orderer {
public:
    struct Lane {
        uint32_t core;
        Pipe pipe;

        auto operator<=>(const Lane&) const = default; // NOLINT(modernize-use-nullptr): the 0 is the compiler's
    };

    Orderer(Dice& dice, Program& program) : dice_(dice), program_(program), grid_(program.Grid()) {}

    void Append(Step step)
    {
        step.line = program_.lines.size();
        program_.lines.push_back("step " + std::to_string(step.line));
        program_.cores[step.core].push_back(step);
    }

    // All work so far on `from` comes before all later work on `to`.
    void Order(Lane from, Lane to)
    {
        const bool oneBlock = grid_.BlockOf(from.core) == grid_.BlockOf(to.core);
        if (from.core == to.core) {
            OrderPipes(from.core, from.pipe, to.pipe);
        } else if (const uint16_t id = IdOf(from, to); oneBlock && id < 11) { // SyncAll takes the next ids
            OrderNeighbours(from, to, id);
        } else {
            const bool vectorCoresOnly = !IsCube(from.core) && !IsCube(to.core);
            for (uint32_t core = 0; core < grid_.Cores(); ++core) {
                Append({isa::SyncAll{vectorCoresOnly}, core});
            }
        }
    }

private:
    bool IsCube(uint32_t core) const { return grid_.KindOf(core) == CoreKind::Cube; }

    // Two pipes that share a counter could take each other's signals.
    uint16_t IdOf(Lane from, Lane to) { return ids_.try_emplace({from, to}, ids_.size()).first->second; }

    void OrderPipes(uint32_t core, Pipe from, Pipe to)
    {
        const auto id = static_cast<uint8_t>(dice_.Below(isa::kFlagIds));
        const uint32_t way = dice_.Below(10);
        if (way == 0) {
            Append({isa::Barrier{Pipe::S, true}, core});
        } else if (from == to && way < 8) {
            Append({isa::Barrier{from}, core});
        } else if (from == to) {
            OrderPipes(core, from, Pipe::MTE3);
            OrderPipes(core, Pipe::MTE3, to);
        } else if (way == 9 && from != Pipe::S) {
            // The second set is issued early, and held back until the first has been waited for.
            const isa::Flag flag{from, to, id};
            const isa::Flag back{to, from, id};
            for (const Action& action :
                 std::initializer_list<Action>{isa::SetFlag{flag}, isa::WaitFlag{back}, isa::SetFlag{flag},
                                               isa::WaitFlag{flag}, isa::SetFlag{back}, isa::WaitFlag{flag}}) {
                Append({action, core});
            }
        } else if (way < 4) {
            for (const Pipe pipe : {from, to}) {
                Append({isa::Lock{{pipe, id}}, core});
                Append({isa::Unlock{{pipe, id}}, core});
            }
        } else {
            Append({isa::SetFlag{{from, to, id}}, core});
            Append({isa::WaitFlag{{from, to, id}}, core});
        }
    }

    void OrderNeighbours(Lane from, Lane to, uint16_t id)
    {
        if (IsCube(from.core) != IsCube(to.core) && grid_.vectorsPerBlock == 2 && id % 2 == 0) {
            const auto cubeId =
                static_cast<uint16_t>(id + 16 * (grid_.SubBlockOf(from.core) + grid_.SubBlockOf(to.core)));
            Append({isa::CrossCoreSet{{from.pipe, 4, IsCube(from.core) ? cubeId : id}}, from.core});
            Append({isa::CrossCoreWait{{to.pipe, 4, IsCube(to.core) ? cubeId : id}}, to.core});
            return;
        }
        const uint8_t mode = IsCube(from.core) == IsCube(to.core) ? 1 : 2;
        OnEachLike(from.core, isa::CrossCoreSet{{from.pipe, mode, id}});
        OnEachLike(to.core, isa::CrossCoreWait{{to.pipe, mode, id}});
    }

    void OnEachLike(uint32_t core, const Action& action)
    {
        for (uint32_t subBlock = 0; subBlock < grid_.PerBlock(grid_.KindOf(core)); ++subBlock) {
            Append({action, grid_.CoreOf(grid_.BlockOf(core), grid_.KindOf(core), subBlock)});
        }
    }

    Dice& dice_;
    Program& program_;
    const units::Grid grid_;
    std::map<std::pair<Lane, Lane>, uint16_t> ids_;
};

bool UsesUnitFlag(Step step)
{
    return UnitFlagOf(step.action) != nullptr && *UnitFlagOf(step.action) != isa::UnitFlag::Off;
}

Program Filled(Program program, Dice& dice, uint32_t instructions, bool makesCalls)
{
    program.gmBytes = program.blocks * 2 * kGmRows * kGmPitch;
    const units::Grid grid = program.Grid();

    // All instructions in one list, in the order in which they are meant to take effect.
    Program intended = program;
    std::vector<Step>& steps = intended.cores.emplace_back();
    for (Instructions source(dice, grid, makesCalls); steps.size() < instructions;) {
        source.AddTo(steps);
    }
    const Conflicts conflicts = FindConflicts(intended);

    program.cores.resize(grid.Cores());
    Orderer orderer(dice, program);
    const auto laneOf = [&](const Step& step) {
        return Orderer::Lane{step.core, *PipeOf(step, grid.KindOf(step.core))};
    };
    std::map<std::pair<Orderer::Lane, Orderer::Lane>, uint32_t> orderedBelow;
    for (const Step& step : steps) {
        for (const uint32_t number : conflicts.rivals[step.number]) {
            const std::pair lanes(laneOf(steps[number]), laneOf(step));
            const bool byUnitFlag = lanes.first.core == step.core && UsesUnitFlag(step) && UsesUnitFlag(steps[number]);
            const bool needsBarrier =
                !program.hasAutoSync && program.architecture == 2201 && lanes.first.pipe == Pipe::V;
            if ((lanes.first != lanes.second || needsBarrier) && !byUnitFlag && orderedBelow[lanes] <= number) {
                orderer.Order(lanes.first, lanes.second);
                orderedBelow[lanes] = step.number;
            }
        }
        orderer.Append(step);
    }
    return program;
}

} // namespace

Program RandomProgram(uint32_t seed, uint32_t instructions)
{
    Dice dice(seed);
    const Program empty{
        dice.OneOf({KernelKind::Cube, KernelKind::Vector, KernelKind::MixOneVector, KernelKind::MixTwoVectors}),
        1 + dice.Below(2)};
    return Filled(empty, dice, instructions, false);
}

Program RandomVectorProgram(uint32_t seed, uint32_t instructions, uint32_t architecture, bool hasAutoSync)
{
    Dice dice(seed);
    return Filled({.kind = KernelKind::Vector, .architecture = architecture, .hasAutoSync = hasAutoSync}, dice,
                  instructions, true);
}

} // namespace fractile::mutation
