// How a core publishes a word of GM, and what another learns by reading it.
#include "device/cores/gm_words.hpp"

#include <algorithm>
#include <cstring>
#include <thread>
#include <utility>

#include "device/cores/core.hpp"

namespace fractile::device {
namespace {

// Code that reads this many words after one flush is not looking at signals.
constexpr size_t kMostFreshReads = 1024;
constexpr uint64_t kFlushesPerTurn = 256;

uint64_t WordAt(const void* place, size_t bytes)
{
    uint64_t value = 0;
    std::memcpy(&value, place, bytes);
    return value;
}

void* InHost(uint64_t address) { return PointerTo({Space::GM, address}); }

// While it lives, the checker takes scalar accesses to go this way.
class OnPath {
public:
    OnPath(check::CoreChecker* checker, check::ScalarPath path) : checker_(checker) { Take(path); }
    OnPath(const OnPath&) = delete;
    OnPath& operator=(const OnPath&) = delete;
    ~OnPath() { Take(check::ScalarPath::Cached); }

private:
    void Take(check::ScalarPath path)
    {
        if (checker_ != nullptr) {
            checker_->scalarPath = path;
        }
    }

    check::CoreChecker* checker_;
};

// Whether the update stores the same whatever the word held.
bool IsExchange(const std::function<void(void*)>& update, size_t bytes)
{
    uint64_t results[] = {0, 0x3F8000003F800000, 0xBF800000BF800000, UINT64_MAX}; // of both signs, in every type
    for (uint64_t& word : results) {
        update(&word);
        word = WordAt(&word, bytes);
    }
    return std::ranges::count(results, results[0]) == std::ssize(results);
}

// Whether `clock` knows that a core went on past a store, but not that the store has arrived.
bool MayOvertake(const check::Clock& clock, const Signal& store)
{
    if (!clock.remote) {
        return false;
    }
    const auto known = std::ranges::find(*clock.remote, store.core, &check::CoreTicks::core);
    const check::Tick tick = store.clock.local[check::IndexOf(Pipe::S)];
    return known != clock.remote->end() && known->ticks[check::IndexOf(Pipe::S)] > tick &&
           known->ticks[check::kLandedStores] < tick;
}

} // namespace

void GmWords::DropPolls(check::GmUse& use)
{
    if (published.empty()) {
        return;
    }
    std::map<uint32_t, check::Tick> lastStores;
    for (const auto& [start, used] : use) {
        for (const check::Touch& touch : used.touches) {
            lastStores[touch.core] = std::max(lastStores[touch.core], touch.Writes() ? touch.tick : 0);
        }
    }
    for (auto& [start, used] : use) {
        std::erase_if(used.touches, [&](const check::Touch& touch) {
            const bool isPoll = polls.contains(touch.site);
            // A core that stores nothing more may see a counter at any stage.
            const bool isUnused = touch.tick > lastStores[touch.core];
            bool excused = false;
            if (!touch.Writes() && (isPoll || isUnused)) {
                ForEachIn(touch.range.start.offset, touch.range.span, [&](uint64_t /*address*/, const Word& word) {
                    excused = excused || isPoll || word.store == Store::Atomic;
                });
            }
            return excused;
        });
    }
}

bool DataCache::Misses(uint64_t address)
{
    if (readSince.size() > kMostFreshReads || droppedLines.size() > kMostFreshReads) {
        readSince.clear();
        droppedLines.clear();
        droppedAll = false;
    }
    return (droppedAll || droppedLines.contains(address / check::kCachedLineBytes)) && readSince.insert(address).second;
}

// The callers of these two hold the mutex of the words.
void Core::Publish(const char* call, uint64_t address, size_t bytes, GmWords::Store store)
{
    Signal signal = pipes_.Publish({call, dataCache_.lastSite, Pipe::S, {}});
    GmWords::Word& word = launch_.words.published[address];
    if (word.firstTick == 0 && checker_) {
        word.firstCore = index_;
        word.firstTick = checker_->gmFlow.FirstStoreTo(address);
    }
    word = {bytes, store, std::move(signal), false, word.firstCore, word.firstTick};
}

void Core::Observe(const char* call, uint64_t address, size_t bytes)
{
    launch_.words.polls.insert(dataCache_.lastSite);
    launch_.words.ForEachIn(address, bytes, [&](uint64_t start, GmWords::Word& word) {
        const Signal& signal = word.signal;
        // On another run this poll comes first, and finds the word unwritten.
        if (checker_ && word.firstCore != index_ && checker_->scalarPath != check::ScalarPath::Exchange &&
            word.firstTick > check::KnownTick(checker_->order.ClockOf(Pipe::S).remote, word.firstCore, Pipe::S)) {
            checker_->gmFlow.ReportScalarRead(call, dataCache_.lastSite, units::Range::Of({Space::GM, start}, bytes));
        }
        const std::pair source(signal.core, signal.event);
        const auto [last, isFirst] = dataCache_.observed.try_emplace(start, source);
        if (signal.core == index_ || (!isFirst && std::exchange(last->second, source) == source)) {
            return;
        }
        if (!std::exchange(word.wasSeen, true) && word.store == GmWords::Store::Uncached && checker_ &&
            MayOvertake(checker_->order.ClockOf(Pipe::S), signal)) {
            drafts_.Add({Severity::Warning,
                         FindingKind::Race,
                         dataCache_.lastSite,
                         report::Say("{} reads a word whose store the signal after it may overtake", call),
                         {{signal.site, "put DataSyncBarrier<MemDsbT::DDR> after this store"}}});
        }
        pipes_.Observe({call, dataCache_.lastSite, Pipe::S, {}}, signal);
    });
}

uint64_t Core::ReadWord(const char* call, uint64_t address, size_t bytes)
{
    GmWords& words = launch_.words;
    std::unique_lock lock(words.mutex);
    words.unflushedCores.erase(index_);
    dataCache_.isAnnounced = false;
    // On another thread a core may stand between its store and its flush. Its value must not be seen without its
    // signal.
    while (std::ranges::any_of(words.unflushedCores, [&](uint32_t core) { return Cores().IsWorking(core); })) {
        lock.unlock();
        live_.HaltIfAsked();
        std::this_thread::yield();
        lock.lock();
    }
    if (FollowsSignals()) {
        Observe(call, address, bytes);
    }
    return WordAt(InHost(address), bytes);
}

void* Core::ThroughDataCache(const char* call, uint64_t address, size_t bytes, ScalarUse use)
{
    DataCache& cache = dataCache_;
    if (use != ScalarUse::Write && cache.Misses(address)) {
        const check::RemoteTicks known = checker_ ? checker_->order.ClockOf(Pipe::S).remote : nullptr;
        cache.lastRead = ReadWord(call, address, bytes);
        if (checker_) {
            checker_->cachedLines.NoteSignalAtFetch(address, known, checker_->order.ClockOf(Pipe::S).remote);
        }
        if (use == ScalarUse::Read) {
            return &cache.lastRead;
        }
    }
    if (use != ScalarUse::Read) {
        if (!std::exchange(cache.isAnnounced, true)) {
            const std::lock_guard lock(launch_.words.mutex);
            launch_.words.unflushedCores.insert(index_);
        }
        const bool isSure = use == ScalarUse::Write;
        cache.stores[cache.storeCount++ % cache.stores.size()] = {address, static_cast<uint8_t>(bytes), isSure,
                                                                  isSure ? 0 : WordAt(InHost(address), bytes)};
    }
    return InHost(address);
}

void Core::FlushDataCache(uint64_t address)
{
    DataCache& cache = dataCache_;
    // In plain C++ a loop that polls through a raw pointer is seen only here.
    if (++cache.flushes % kFlushesPerTurn == 0 && repeatedReads_ == 0) {
        LetOtherCoresRun();
    }
    if (!FollowsSignals()) {
        return;
    }
    if (checker_) {
        checker_->FlushDataCache(address);
    }
    const uint64_t line = address / check::kCachedLineBytes;
    if (address == 0) {
        cache.droppedAll = true;
        cache.readSince.clear();
    } else {
        cache.droppedLines.insert(line);
        cache.readSince.erase(cache.readSince.lower_bound(line * check::kCachedLineBytes),
                              cache.readSince.lower_bound((line + 1) * check::kCachedLineBytes));
    }
    if (cache.storeCount == 0) {
        return;
    }
    const std::lock_guard lock(launch_.words.mutex);
    for (DataCache::Store& store : cache.stores) {
        if (store.bytes != 0 && (address == 0 || store.address / check::kCachedLineBytes == line)) {
            if (store.isSure || WordAt(InHost(store.address), store.bytes) != store.before) {
                Publish("DataCacheCleanAndInvalid", store.address, store.bytes, GmWords::Store::Flushed);
            }
            store = {};
        }
    }
    if (std::ranges::all_of(cache.stores, [](const DataCache::Store& store) { return store.bytes == 0; })) {
        launch_.words.unflushedCores.erase(index_);
        cache.isAnnounced = false;
        cache.storeCount = 0;
    }
}

void* Core::AccessBy(check::ScalarPath path, const char* call, uint64_t address, size_t bytes, ScalarUse use)
{
    const OnPath onPath(checker_.get(), path);
    return Access(call, {Space::GM, address}, bytes, use, false);
}

uint64_t Core::LoadUncached(const char* call, uint64_t address, size_t bytes)
{
    const bool isAllowed =
        AccessBy(check::ScalarPath::PastCache, call, address, bytes, ScalarUse::Read) == InHost(address);
    return isAllowed ? ReadWord(call, address, bytes) : 0;
}

void Core::StoreUncached(const char* call, uint64_t address, size_t bytes, uint64_t value)
{
    void* place = AccessBy(check::ScalarPath::PastCache, call, address, bytes, ScalarUse::Write);
    const std::lock_guard lock(launch_.words.mutex);
    std::memcpy(place, &value, bytes);
    if (place == InHost(address) && FollowsSignals()) {
        Publish(call, address, bytes, GmWords::Store::Uncached);
    }
}

// An update that changes nothing, as when a lock is not free, is a poll.
uint64_t Core::UpdateAtomically(const char* call, uint64_t address, size_t bytes,
                                const std::function<void(void*)>& update)
{
    if (!HasWorkspace(call, units::Range::Of({Space::GM, address}, bytes), static_cast<uint32_t>(bytes), false)) {
        return 0;
    }
    const OnPath onPath(checker_.get(),
                        IsExchange(update, bytes) ? check::ScalarPath::Exchange : check::ScalarPath::Atomic);
    void* place = Access(call, {Space::GM, address}, bytes, ScalarUse::Read, false);
    const std::lock_guard lock(launch_.words.mutex);
    const uint64_t old = WordAt(place, bytes);
    update(place);
    if (FollowsSignals()) {
        Observe(call, address, bytes);
        if (WordAt(place, bytes) != old) {
            if (checker_) {
                checker_->ScalarAccess(call, dataCache_.lastSite, units::Range::Of({Space::GM, address}, bytes),
                                       ScalarUse::Write, false, CurrentContext());
            }
            Publish(call, address, bytes, GmWords::Store::Atomic);
        }
    }
    return old;
}

void Core::LandScalarStores(const char* call)
{
    if (FollowsSignals()) {
        pipes_.LandScalarStores({call, Site(), Pipe::S, {}});
    }
}

bool Core::HasWorkspace(const char* call, const units::Range& range, uint32_t alignment, bool startsAsZeros)
{
    if (IsAbandoned() || !bounds_.Allows(call, Site(), {range, units::Use::Write, "operand in GM", alignment})) {
        return false;
    }
    if (startsAsZeros && checker_) {
        launch_.RequireWritten(range, {call, Site()});
    }
    return !startsAsZeros || launch_.WasZero(addresses_.At(range.start), range.bytes) ||
           Reject("{}: the workspace in GM must start as zeros, and does not; clear it with aclrtMemset", call);
}

} // namespace fractile::device
