#include "device/mutation/mutants.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "device/mutation/bytes.hpp"

namespace fractile::mutation {
namespace {

using Steps = std::vector<Step>;
using Call = std::pair<uint32_t, size_t>; // the line and the kind of action

Call CallOf(const Step& step) { return {step.line, step.action.index()}; }

// What a set shares with its wait, and a lock with its unlock. Empty for other steps.
std::string ChannelOf(const Step& step)
{
    return std::visit(
        []<class Sync>(const Sync& sync) -> std::string {
            if constexpr (std::derived_from<Sync, isa::Flag>) {
                return fmt::format("flag {}_{} {}", NameOf(sync.from), NameOf(sync.to), sync.id);
            } else if constexpr (std::derived_from<Sync, isa::Mutex>) {
                return fmt::format("mutex {}", sync.id);
            } else if constexpr (std::derived_from<Sync, isa::CrossCoreFlag>) {
                return fmt::format("cross-core flag {}", sync.id % 16);
            }
            return {};
        },
        step.action);
}

bool Renumber(Step& step)
{
    return std::visit(
        [](auto& sync) {
            if constexpr (requires { sync.mode, sync.id; }) {
                // The low bit of a service flag names the vector core, and two senders on one counter have no order.
                sync.id ^= sync.mode == isa::kServiceMode ? 2 : 1;
                return true;
            } else if constexpr (requires { sync.id; }) {
                sync.id ^= 1;
                return true;
            }
            return false;
        },
        step.action);
}

// Moves each execution of `call` past the next step that touches bytes. For the one before, pass reverse iterators.
template <class Iterator>
bool MoveOn(Iterator begin, Iterator end, Call call, CoreKind core, bool onItsPipe)
{
    bool moved = false;
    for (Iterator step = end; step != begin;) {
        if (CallOf(*--step) != call) {
            continue;
        }
        const Iterator passed = std::find_if(step, end, [&](const Step& other) {
            return other.TouchesBytes() && (!onItsPipe || PipeOf(other, core) == PipeOf(*step, core));
        });
        if (passed != end) {
            std::rotate(step, step + 1, passed + 1);
            moved = true;
        }
    }
    return moved;
}

class Mutator {
public:
    Mutator(const Program& program, const std::function<void(const std::string&, const Program&)>& visit)
        : program_(program), visit_(visit)
    {
    }

    void MutateSynchronisation(Call call) const
    {
        Offer(Name("drop", call), [&](Steps& steps, CoreKind) {
            return std::erase_if(steps, [&](const Step& step) { return CallOf(step) == call; }) != 0;
        });
        Change(Name("renumber", call), call, Renumber);
        for (const bool onItsPipe : {false, true}) {
            Offer(Name(onItsPipe ? "move later on its pipe" : "move later", call), [&](Steps& steps, CoreKind core) {
                return MoveOn(steps.begin(), steps.end(), call, core, onItsPipe);
            });
            Offer(Name(onItsPipe ? "move earlier on its pipe" : "move earlier", call),
                  [&](Steps& steps, CoreKind core) {
                      return MoveOn(steps.rbegin(), steps.rend(), call, core, onItsPipe);
                  });
        }
    }

    void DropChannel(const std::string& channel) const
    {
        Offer("drop " + channel, [&](Steps& steps, CoreKind) {
            return std::erase_if(steps, [&](const Step& step) { return ChannelOf(step) == channel; }) != 0;
        });
    }

    void MutateUnitFlag(Call call) const
    {
        for (const isa::UnitFlag flag : {isa::UnitFlag::Off, isa::UnitFlag::Keep, isa::UnitFlag::HandOver}) {
            Change(Name(fmt::format("give unit flag {} to", static_cast<int>(flag)), call), call,
                   [&](Step& step) { return std::exchange(*UnitFlagOf(step.action), flag) != flag; });
        }
    }

private:
    std::string Name(const std::string& change, Call call) const
    {
        return fmt::format("{} action {} at {}", change, call.second, program_.lines[call.first]);
    }

    // `mutate` says whether it changed anything.
    template <class Mutate>
    void Offer(const std::string& name, Mutate mutate) const
    {
        Program mutant = program_;
        bool changed = false;
        for (uint32_t core = 0; core < mutant.cores.size(); ++core) {
            changed = mutate(mutant.cores[core], program_.Grid().KindOf(core)) || changed;
        }
        if (changed) {
            visit_(name, mutant);
        }
    }

    template <class Mutate>
    void Change(const std::string& name, Call call, Mutate mutate) const
    {
        Offer(name, [&](Steps& steps, CoreKind) {
            bool changed = false;
            for (Step& step : steps) {
                changed = (CallOf(step) == call && mutate(step)) || changed;
            }
            return changed;
        });
    }

    const Program& program_;
    const std::function<void(const std::string&, const Program&)>& visit_;
};

} // namespace

void ForEachMutant(const Program& program, const std::function<void(const std::string&, const Program&)>& visit)
{
    std::set<Call> synchronisations;
    std::set<Call> unitFlags;
    std::set<std::string> channels;
    for (const Steps& steps : program.cores) {
        for (Step step : steps) {
            if (!step.TouchesBytes()) {
                synchronisations.insert(CallOf(step));
                channels.insert(ChannelOf(step));
            } else if (const isa::UnitFlag* flag = UnitFlagOf(step.action); flag && *flag != isa::UnitFlag::Off) {
                unitFlags.insert(CallOf(step));
            }
        }
    }
    channels.erase("");

    const Mutator mutator(program, visit);
    for (const Call& call : synchronisations) {
        mutator.MutateSynchronisation(call);
    }
    for (const std::string& channel : channels) {
        mutator.DropChannel(channel);
    }
    for (const Call& call : unitFlags) {
        mutator.MutateUnitFlag(call);
    }
}

} // namespace fractile::mutation
