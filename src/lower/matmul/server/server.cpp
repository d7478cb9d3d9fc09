// Takes the requests of two vector cores in turn.
#include "lower/matmul/server/server.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "device/cores/core.hpp"
#include "lower/classic/served_copy.hpp"
#include "lower/matmul/server/session.hpp"

namespace fractile {
namespace {

// Two blocks that stream at once take turns, so that both vector cores get tiles early. Each change of turn loses the
// tiles that L1 held, so a block is cut into only this many shares.
constexpr int64_t kTurnsOfStream = 8;

class Server {
public:
    explicit Server(std::span<const ServedObject> objects)
    {
        for (Client& client : clients_) {
            for (const ServedObject& object : objects) {
                client.sessions.emplace_back(object.modules, object.callbacks);
            }
        }
    }

    void Run()
    {
        while (const std::optional<uint8_t> core = NextVectorCore()) {
            if (clients_[*core].Pending() == nullptr) {
                TakeNextRequest(*core);
                if (clients_[*core].Pending() == nullptr || (*core == 0 && WaitsForSecondCore())) {
                    continue;
                }
            }
            RunPending(*core);
        }
        device::ServeAt(nullptr);
        CurrentCore().heldSums = 0;
        if (active_ != nullptr) {
            active_->Pipeline().HandOverBuffers();
        }
    }

private:
    using Kind = MatmulRequest::Work;

    struct Client {
        std::deque<MatmulSession> sessions; // one for each object
        device::Request request;
        int64_t turnsLeft = 1;
        uint32_t handedOutL1 = 0;
        bool closed = false;

        const MatmulRequest* Pending() const { return std::any_cast<MatmulRequest>(&request.work); }
    };

    bool IsShared(const MatmulRequest& request) const { return twoCores_ && request.context.SharesProduct(); }

    // Both vector cores ask for a shared product. The first one's request is carried out once the second has asked.
    bool WaitsForSecondCore() const
    {
        return clients_[0].Pending() != nullptr && IsShared(*clients_[0].Pending()) && sharedAskedBySecond_ <= 0;
    }

    std::optional<uint8_t> NextVectorCore() const
    {
        using device::Demand;
        const auto demandOf = [](const Client& client) {
            return client.closed ? Demand::None : client.Pending() != nullptr ? Demand::Unfinished : Demand::IfItAsks;
        };
        std::array demands = {demandOf(clients_[0]), demandOf(clients_[1])};
        if (WaitsForSecondCore()) {
            // The second core's UB may be written only once it has asked.
            demands[0] = clients_[0].Pending()->output.address.space == Space::UB ? Demand::None : demands[0];
            return device::ChooseVectorCore(1, demands);
        }
        const bool stays = std::ranges::any_of(clients_[last_].sessions, &MatmulSession::KeepsTurn);
        return device::ChooseVectorCore(stays ? last_ : turn_, demands);
    }

    // End, a copy into L1 and the second core's half of a shared request are dealt with at once. Any other request
    // stays pending.
    void TakeNextRequest(uint8_t core)
    {
        Client& client = clients_[core];
        client.request = device::TakeRequest(core);
        client.closed = !client.request.work.has_value();
        client.turnsLeft = twoCores_ ? kTurnsOfStream : 1;
        if (const auto* ended = std::any_cast<MatmulEnded>(&client.request.work)) {
            client.sessions[ended->object].End();
        } else if (const auto* copy = std::any_cast<classic::ServedCopy>(&client.request.work)) {
            CopyIntoL1(client.request.call, *copy);
        } else if (core == 1 && !client.closed && IsShared(*client.Pending())) {
            client.request = {};
            ++sharedAskedBySecond_;
            turn_ = 0;
        }
    }

    // A vector core's DataCopy into a TSCM buffer. It follows the products before it, and precedes those after it.
    static void CopyIntoL1(const char* call, const classic::ServedCopy& copy)
    {
        OrderPipes(call, Pipe::MTE1, Pipe::MTE2);
        Issue(call, isa::Barrier{Pipe::MTE2});
        std::visit([&](const auto& instruction) { Issue(call, instruction); }, copy);
        OrderPipes(call, Pipe::MTE2, Pipe::MTE1);
    }

    Requester RequesterOf(uint8_t core, const MatmulRequest& request)
    {
        const bool storesAllTiles =
            request.work == Kind::Block || request.work == Kind::Stream || request.work == Kind::Batch;
        const bool leavesSums = !storesAllTiles || request.context.TileCount() * request.batch.Products() == 1;
        const bool otherKeepsSums = std::ranges::any_of(clients_[1 - core].sessions, &MatmulSession::KeepsSums);
        clients_[core].handedOutL1 = request.handedOutL1;
        storeWatch_.Begin(core, clients_[core].request);
        return {core, request.object, std::max(clients_[0].handedOutL1, clients_[1].handedOutL1),
                twoCores_ && !IsShared(request) && (leavesSums || otherKeepsSums), &storeWatch_};
    }

    void RunPending(uint8_t core)
    {
        Client& client = clients_[core];
        const MatmulRequest& request = *client.Pending();
        MatmulSession& session = client.sessions[request.object];
        device::ServeAt(client.request.site);
        if (check::CoreChecker* checker = device::Core::Current().Checker()) {
            checker->extents.Borrow(request.extents);
        }
        if (MatmulSession* earlier = std::exchange(active_, &session); earlier != nullptr && earlier != active_) {
            earlier->Pipeline().HandOverBuffers();
        }
        const bool result = session.Run(request, RequesterOf(core, request), std::max<int64_t>(client.turnsLeft--, 1));
        last_ = core;
        turn_ = IsShared(request) ? 0 : 1 - core;
        if (request.work != Kind::Stream || !result) {
            Finish(core, request, result);
        }
        for (Client& each : clients_) {
            for (MatmulSession& other : each.sessions) {
                other.Pipeline().NoteSumsOverwrittenBy(session.Pipeline());
            }
        }
    }

    void Finish(uint8_t core, const MatmulRequest& request, bool result)
    {
        const char* call = request.context.call;
        const bool shared = IsShared(request);
        const auto toEach = [&](const auto& send) {
            send(core);
            if (shared) {
                send(1);
            }
        };
        if (request.reply) {
            const Pipe last = request.work == Kind::SumTile ? Pipe::M : Pipe::FIX;
            toEach(
                [&](uint8_t to) { device::Send(call, ChannelOf(request.object, *request.reply, to), last, result); });
        }
        if (request.work == Kind::SumAhead || request.work == Kind::FetchTile) {
            active_->SumAhead();
        }
        if (request.Reads(Space::UB)) { // an empty message ends ServeLoadsFromUb
            device::Send(call, ChannelOf(request.object, Topic::Loads, core), Pipe::S);
        }
        if (request.lendsL1) {
            toEach([&](uint8_t to) { device::EndReadsOfL1(call, to); });
        }
        if (request.work == Kind::Stream) {
            clients_[1 - core].turnsLeft = 1; // this core will be busy for a while, so the other need not wait for it
        }
        sharedAskedBySecond_ -= shared ? 1 : 0;
        clients_[core].request = {};
    }

    const bool twoCores_ = CurrentCore().vectorCores == 2;
    std::array<Client, 2> clients_;
    MatmulSession* active_ = nullptr; // whose tiles are in L1 and L0
    uint8_t last_ = 0;                // the vector core that was served last
    uint8_t turn_ = 0;                // the one that is to be served next
    int64_t sharedAskedBySecond_ = 0; // the second core's requests for shared products, less those that are done
    StoreWatch storeWatch_;
};

} // namespace

void Serve(std::span<const ServedObject> objects) { Server(objects).Run(); }

} // namespace fractile
