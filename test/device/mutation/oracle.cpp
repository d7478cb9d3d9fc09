// Each step is a node, after the last one of its pipe and of scalar code. The rules of synchronisation are edges.
// Without automatic synchronisation, a step of S or V on a vector core also has a later node at which it has ended.
#include "device/mutation/oracle.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "device/mutation/bytes.hpp"
#include "device/mutation/graph.hpp"

namespace fractile::mutation {
namespace {

using Node = Graph::Node;
using Nodes = std::vector<Node>;

constexpr size_t kCounterDepth = 15;

// The n-th wait takes the n-th set of every sender.
struct Channel {
    std::map<uint32_t, Nodes> sets; // by sender
    size_t senders = 1;
    Nodes waits;
    std::vector<size_t> earlySets; // of a flag: those issued before the wait for the set before them

    size_t Arrivals() const
    {
        size_t arrivals = sets.size() < senders ? 0 : SIZE_MAX;
        for (const auto& [sender, nodes] : sets) {
            arrivals = std::min(arrivals, nodes.size());
        }
        return arrivals;
    }
};

struct MutexState {
    std::vector<Pipe> holders;
    std::map<Pipe, Node> unlocks; // the latest of each pipe
};

// Each use of an L0C block, with the number of hand-overs that it awaits from the other side.
struct UnitFlagSide {
    Nodes handOvers;
    std::vector<std::pair<Node, size_t>> uses;
};

class Oracle {
public:
    Oracle(const Program& program, const Conflicts& conflicts)
        : grid_(program.Grid()), conflicts_(conflicts), touchers_(conflicts.rivals.size()),
          hasAutoSync_(program.hasAutoSync)
    {
        for (const std::vector<Step>& steps : program.cores) {
            AddCore(steps);
        }
    }

    Verdict Judge()
    {
        for (const auto& [key, counter] : counters_) {
            Connect(counter);
        }
        if (starves_ || !graph_.Close()) {
            return {.deadlock = true};
        }
        const bool overflows = std::ranges::any_of(counters_, [&](const auto& named) {
            return std::get<Counters>(named.first) != kService && Overflows(named.second);
        });
        const bool setsTwice = std::ranges::any_of(
            waitsAndNextSets_, [&](const auto& pair) { return !graph_.Precedes(pair.first, pair.second); });
        Verdict verdict{.flag = misusesFlag_ || setsTwice || overflows};
        FindRaces(verdict);
        return verdict;
    }

private:
    struct Toucher {
        Node node = 0;
        uint32_t core = 0;
        Pipe pipe = Pipe::S;
        std::optional<Node> end = {}; // if the next step of its pipe need not wait for it
    };

    void AddCore(const std::vector<Step>& steps)
    {
        last_.fill(graph_.Add());
        lastEnd_ = last_;
        for (const Step& step : steps) {
            if (const std::optional<Pipe> pipe = PipeOf(step, grid_.KindOf(step.core))) {
                core_ = step.core;
                const Node node = Issue(*pipe);
                std::visit([&](const auto& action) { Add(action, node); }, step.action);
                if (step.TouchesBytes()) {
                    AddToucher(step, *pipe, node);
                }
            }
        }
        EndCore();
    }

    Node& LastOn(Pipe pipe) { return last_[static_cast<size_t>(pipe)]; }

    Node Append(Pipe pipe)
    {
        const Node node = graph_.Add();
        graph_.Connect(std::exchange(LastOn(pipe), node), node);
        return node;
    }

    bool EndsLate(Pipe pipe) const
    {
        return !hasAutoSync_ && grid_.KindOf(core_) == CoreKind::Vector &&
               (pipe == Pipe::S || (pipe == Pipe::V && grid_.architecture.version == 2201));
    }

    // Where all that `pipe` has been given so far has ended. Its next step does not come after that.
    Node EndOf(Pipe pipe)
    {
        if (!EndsLate(pipe)) {
            return LastOn(pipe);
        }
        const Node end = graph_.Add();
        graph_.Connect(LastOn(pipe), end);
        graph_.Connect(std::exchange(lastEnd_[static_cast<size_t>(pipe)], end), end);
        return end;
    }

    Node Issue(Pipe pipe)
    {
        if (pipe != Pipe::S) {
            graph_.Connect(LastOn(Pipe::S), Append(pipe));
            return LastOn(pipe);
        }
        return Append(Pipe::S);
    }

    void AddToucher(const Step& step, Pipe pipe, Node node)
    {
        touchers_[step.number] = {node, core_, pipe};
        graph_.Watch(node);
        const auto* scalar = std::get_if<ScalarTouch>(&step.action);
        if (EndsLate(pipe) && (scalar == nullptr || (scalar->writes && scalar->address.space == Space::UB))) {
            graph_.Watch(touchers_[step.number].end.emplace(EndOf(pipe)));
        }
        if (scalar != nullptr && scalar->compilerSynchronised && hasAutoSync_ &&
            grid_.KindOf(core_) == CoreKind::Vector) {
            for (const uint32_t number : conflicts_.rivals[step.number]) {
                const Toucher& rival = touchers_[number];
                if (rival.core == core_ && HasPipe(CoreKind::Vector, rival.pipe)) {
                    graph_.Connect(rival.node, node);
                }
            }
        }
        Action action = step.action;
        if (const isa::UnitFlag* flag = UnitFlagOf(action); flag != nullptr && *flag != isa::UnitFlag::Off) {
            for (const uint64_t block : conflicts_.l0cBlocks[step.number]) {
                UnitFlagSide& side = pipe == Pipe::M ? unitFlags_[block].first : unitFlags_[block].second;
                side.uses.emplace_back(node, side.handOvers.size() + (pipe == Pipe::M ? 0 : 1));
                if (*flag == isa::UnitFlag::HandOver) {
                    side.handOvers.push_back(node);
                }
            }
        }
    }

    template <class Data>
    void Add(const Data& /*ordersNothing*/, Node /*node*/)
    {
    }

    Channel& ChannelOf(const isa::Flag& flag) { return flags_[{flag.ofLibrary, flag.from, flag.to, flag.id}]; }

    void Add(const isa::SetFlag& flag, Node /*node*/)
    {
        Channel& channel = ChannelOf(flag);
        if (!flag.ofLibrary && channel.Arrivals() > channel.waits.size()) {
            channel.earlySets.push_back(channel.Arrivals());
        }
        channel.sets[core_].push_back(EndOf(flag.from));
    }

    void Add(const isa::WaitFlag& flag, Node node) { ChannelOf(flag).waits.push_back(node); }

    void Add(const isa::Lock& lock, Node node)
    {
        MutexState& mutex = mutexes_[lock.id];
        const bool relocks = std::erase(mutex.holders, lock.pipe) != 0;
        misusesFlag_ = misusesFlag_ || (relocks && lock.id < isa::kFirstLibraryMutex);
        for (const Pipe holder : mutex.holders) {
            mutex.unlocks[holder] = EndOf(holder);
        }
        for (const auto& [pipe, unlock] : mutex.unlocks) {
            if (pipe != lock.pipe) {
                graph_.Connect(unlock, node);
            }
        }
        mutex.holders.push_back(lock.pipe);
    }

    void Add(const isa::Unlock& unlock, Node /*node*/)
    {
        MutexState& mutex = mutexes_[unlock.id];
        mutex.unlocks[unlock.pipe] = EndOf(unlock.pipe);
        if (mutex.holders.empty()) {
            misusesFlag_ = misusesFlag_ || unlock.id < isa::kFirstLibraryMutex;
        } else if (std::erase(mutex.holders, unlock.pipe) == 0) {
            mutex.holders.erase(mutex.holders.begin());
        }
    }

    void Add(const isa::Barrier& barrier, Node node)
    {
        for (const Node last : last_) {
            if (barrier.allPipes && last != node) {
                graph_.Connect(last, node);
            }
        }
        for (const Pipe pipe : {Pipe::S, Pipe::V}) {
            if (EndsLate(pipe) && (barrier.allPipes || barrier.pipe == pipe)) {
                graph_.Connect(lastEnd_[static_cast<size_t>(pipe)], node);
            }
        }
    }

    // Modes 0 to 2 share their counters. Mode 4 has its own, and so have each kind of SyncAll and the cube core's
    // service.
    enum Counters : uint8_t { kShared, kPairs, kVectorBarrier, kFullBarrier, kService };

    template <class Hears>
    void Signal(Counters counters, uint32_t id, size_t senders, Node node, Hears hears)
    {
        for (uint32_t receiver = 0; receiver < grid_.Cores(); ++receiver) {
            if (hears(receiver)) {
                Channel& counter = counters_[{receiver, counters, id}];
                counter.senders = senders;
                counter.sets[core_].push_back(node);
            }
        }
    }

    void Add(const isa::CrossCoreSet& flag, Node /*issued*/)
    {
        const Node node = EndOf(flag.pipe);
        const CoreKind kind = grid_.KindOf(core_);
        const auto alike = [&](uint32_t core) { return grid_.KindOf(core) == kind; };
        const auto near = [&](uint32_t core) { return grid_.BlockOf(core) == grid_.BlockOf(core_); };
        const size_t inBlock = grid_.PerBlock(kind);
        if (flag.mode == 0) {
            Signal(kShared, flag.id % 16, inBlock * grid_.blocks, node, alike);
        } else if (flag.mode <= 2) {
            Signal(kShared, flag.id % 16, inBlock, node,
                   [&](uint32_t core) { return near(core) && alike(core) == (flag.mode == 1); });
        } else if (flag.mode == isa::kServiceMode) {
            Signal(kService, flag.id, 1, node, [&](uint32_t core) {
                return near(core) && !alike(core) &&
                       (kind == CoreKind::Vector || grid_.SubBlockOf(core) == flag.id % grid_.vectorsPerBlock);
            });
        } else if (kind == CoreKind::Cube) {
            Signal(kPairs, flag.id % 16, 1, node, [&](uint32_t core) {
                return near(core) && !alike(core) && grid_.SubBlockOf(core) == flag.id / 16U;
            });
        } else {
            Signal(kPairs, flag.id + 16 * grid_.SubBlockOf(core_), 1, node,
                   [&](uint32_t core) { return near(core) && !alike(core); });
        }
    }

    void Await(Counters counters, uint32_t id, Node node)
    {
        counters_[{core_, counters, id}].waits.push_back(node);
        graph_.Watch(node);
    }

    void Add(const isa::CrossCoreWait& flag, Node node)
    {
        const Counters counters = flag.mode == isa::kServiceMode ? kService : flag.mode == 4 ? kPairs : kShared;
        Await(counters, counters == kShared ? flag.id % 16 : flag.id, node);
    }

    void Add(const isa::SyncAll& all, Node node)
    {
        Add(isa::Barrier{Pipe::S, true}, node);
        const Counters counters = all.vectorCoresOnly ? kVectorBarrier : kFullBarrier;
        Signal(counters, 0, all.vectorCoresOnly ? grid_.blocks * grid_.vectorsPerBlock : grid_.Cores(), node,
               [&](uint32_t core) { return !all.vectorCoresOnly || grid_.KindOf(core) == CoreKind::Vector; });
        Await(counters, 0, Append(Pipe::S));
    }

    void Connect(const Channel& channel)
    {
        starves_ = starves_ || channel.waits.size() > channel.Arrivals();
        for (size_t n = 0; n < channel.waits.size() && !starves_; ++n) {
            for (const auto& [sender, sets] : channel.sets) {
                graph_.Connect(sets[n], channel.waits[n]);
            }
        }
    }

    void Connect(const UnitFlagSide& from, const UnitFlagSide& to)
    {
        for (const auto& [node, awaited] : to.uses) {
            starves_ = starves_ || awaited > from.handOvers.size();
            if (awaited != 0 && !starves_) {
                graph_.Connect(from.handOvers[awaited - 1], node);
            }
        }
    }

    void EndCore()
    {
        for (const auto& [key, flag] : std::exchange(flags_, {})) {
            Connect(flag);
            misusesFlag_ = misusesFlag_ || (!std::get<bool>(key) && flag.Arrivals() > flag.waits.size());
            for (const size_t n : flag.earlySets) {
                if (n <= flag.waits.size()) {
                    graph_.Watch(flag.waits[n - 1]);
                    waitsAndNextSets_.emplace_back(flag.waits[n - 1], flag.sets.begin()->second[n]);
                }
            }
        }
        for (const auto& [id, mutex] : std::exchange(mutexes_, {})) {
            misusesFlag_ = misusesFlag_ || (id < isa::kFirstLibraryMutex && !mutex.holders.empty());
        }
        for (const auto& [block, sides] : std::exchange(unitFlags_, {})) {
            const auto& [mmads, copies] = sides;
            Connect(mmads, copies);
            Connect(copies, mmads);
            misusesFlag_ = misusesFlag_ || mmads.handOvers.size() > copies.handOvers.size();
        }
    }

    // Whether some arrival can come before the wait that makes room for it.
    bool Overflows(const Channel& counter) const
    {
        for (size_t n = kCounterDepth; n < counter.Arrivals(); ++n) {
            const size_t room = n - kCounterDepth;
            if (room >= counter.waits.size() || std::ranges::none_of(counter.sets, [&](const auto& sender) {
                    return graph_.Precedes(counter.waits[room], sender.second[n]);
                })) {
                return true;
            }
        }
        return false;
    }

    bool ComesBefore(const Toucher& first, const Toucher& second) const
    {
        const bool mustEnd = first.end && first.core == second.core && second.pipe != Pipe::S;
        return graph_.Precedes(mustEnd ? *first.end : first.node, second.node);
    }

    void FindRaces(Verdict& verdict) const
    {
        for (size_t number = 0; number < touchers_.size(); ++number) {
            const Toucher& later = touchers_[number];
            for (const uint32_t rival : conflicts_.rivals[number]) {
                const Toucher& earlier = touchers_[rival];
                if (ComesBefore(earlier, later) || ComesBefore(later, earlier)) {
                    continue;
                }
                if (earlier.core != later.core || earlier.pipe != later.pipe ||
                    conflicts_.sources[number].contains(rival)) {
                    verdict.race = true;
                    verdict.overwrite = false;
                    return;
                }
                verdict.overwrite = true;
            }
        }
    }

    const units::Grid grid_;
    const Conflicts& conflicts_;
    Graph graph_;
    std::vector<Toucher> touchers_;
    std::map<std::tuple<uint32_t, Counters, uint32_t>, Channel> counters_; // by receiver and id
    std::vector<std::pair<Node, Node>> waitsAndNextSets_;
    bool hasAutoSync_;
    bool starves_ = false;
    bool misusesFlag_ = false;

    // Of the core that is being added.
    uint32_t core_ = 0;
    std::array<Node, kPipeCount> last_ = {};
    std::array<Node, kPipeCount> lastEnd_ = {};
    std::map<std::tuple<bool, Pipe, Pipe, uint8_t>, Channel> flags_;
    std::map<uint8_t, MutexState> mutexes_;
    std::map<uint64_t, std::pair<UnitFlagSide, UnitFlagSide>> unitFlags_; // the Mmads and the copies of each block
};

} // namespace

Verdict Judge(const Program& program, const Conflicts& conflicts) { return Oracle(program, conflicts).Judge(); }

} // namespace fractile::mutation
