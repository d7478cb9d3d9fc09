// The host calls that initialise the runtime, and choose and release devices and contexts.
#include <charconv>
#include <fstream>

#include <nlohmann/json.hpp>

#include "host/call.hpp"

namespace fractile::host {
namespace {

// A program that makes no set-up call is written for Fractile alone, and all its threads use card 0. From the first
// such call on, each thread must choose its card, as on a real one.
void NoteSetUpCall(Host& host)
{
    if (!std::exchange(host.hasSetUp, true) && host.architecture == 0) {
        host.defaultCard.reset();
    }
}

// Fails the call if the file cannot be used.
std::optional<int32_t> DefaultDeviceIn(Call& call, const char* path)
{
    std::string text;
    if (std::ifstream file(path); !std::getline(file, text, '\0') && !file.eof()) {
        call.Fail(ACL_ERROR_INVALID_FILE, "cannot read '{}'; pass a JSON file, or a null pointer", std::string(path));
        return std::nullopt;
    }
    const auto settings = nlohmann::json::parse(text.empty() ? "{}" : text, nullptr, false);
    const nlohmann::json::json_pointer place("/defaultDevice/default_device");
    if (!settings.is_object()) {
        call.Fail(ACL_ERROR_PARSE_FILE, "got '{}', which holds no JSON object", std::string(path));
    }
    if (!settings.is_object() || !settings.contains(place)) {
        return std::nullopt;
    }
    const std::string digits = settings[place].is_string() ? settings[place].get<std::string>() : "";
    int32_t device = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), device);
    if (error != std::errc{} || *end != '\0') {
        call.Refuse("got the default_device {}; it must be a number in quotes, such as \"0\"", settings[place].dump());
    }
    return call.error == ACL_SUCCESS && call.CardOf(device) != nullptr ? std::optional(device) : std::nullopt;
}

aclError Finalise(Host& host)
{
    host.initialisations = 0;
    if (host.hasSetUp && host.architecture == 0) {
        host.defaultCard.reset();
    }
    return std::exchange(host.isFinalised, true) ? ACL_ERROR_REPEAT_FINALIZE : ACL_SUCCESS;
}

// The last reset waits for the card's work, and destroys the streams of its primary context.
aclError Reset(const char* name, int32_t device, bool force)
{
    Call call(name);
    Card* card = call.CardOf(device);
    if (card == nullptr) {
        return call.error;
    }
    if (!card->isActive && call.host.defaultCard != device) {
        return call.Fail(ACL_ERROR_RT_CONTEXT_NULL,
                         "got device {}, which is not in use; give each aclrtSetDevice one reset", device);
    }
    card->users = force ? 0 : std::max<int64_t>(card->users - 1, 0);
    if (card->users == 0) {
        card->isActive = false;
        card->peers.clear();
        card->primary->stopsOnFailure = false;
        card->primary->failure = ACL_SUCCESS;
        call.host.SynchroniseCard(device);
        call.host.DestroyStreams(*card->primary);
        for (auto& [handle, context] : call.host.contexts) {
            context.outlivedItsCard |= context.card == device && &context != card->primary;
        }
    }
    return ACL_SUCCESS;
}

aclError SynchroniseDevice(const char* name, int32_t milliseconds)
{
    Call call(name);
    const Context* context = call.IsTimeout(milliseconds) ? call.CurrentContext() : nullptr;
    return context == nullptr ? call.error : call.ReturnFromWait(call.host.SynchroniseCard(context->card));
}

bool ArePeers(Call& call, int32_t device, int32_t peer)
{
    if (call.CardOf(device) != nullptr && call.CardOf(peer) != nullptr && device == peer) {
        call.Refuse("got device {} as its own peer; name another", device);
    }
    return call.error == ACL_SUCCESS;
}

} // namespace
} // namespace fractile::host

using namespace fractile::host;

aclError aclInit(const char* configPath)
{
    Call call("aclInit");
    Host& host = call.host;
    if (host.badEnvironment) {
        return ACL_ERROR_INVALID_PARAM;
    }
    if (host.initialisations > 0) {
        ++host.initialisations;
        return ACL_ERROR_REPEAT_INITIALIZE;
    }
    const bool hasFile = configPath != nullptr && *configPath != '\0';
    const std::optional<int32_t> device = hasFile ? DefaultDeviceIn(call, configPath) : std::nullopt;
    if (call.error == ACL_SUCCESS) {
        NoteSetUpCall(host);
        host.defaultCard = device ? device : host.defaultCard;
        host.initialisations = 1;
        host.isFinalised = false;
    }
    return call.error;
}

aclError aclFinalize() { return Finalise(Call("aclFinalize").host); }

aclError aclFinalizeReference(uint64_t* references)
{
    const Call call("aclFinalizeReference");
    const bool isLast = call.host.initialisations <= 1;
    if (references != nullptr) {
        *references = isLast ? 0 : call.host.initialisations - 1;
    }
    call.host.initialisations -= isLast ? 0 : 1;
    return isLast ? Finalise(call.host) : ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t device)
{
    Call call("aclrtSetDevice");
    if (Card* card = call.CardOf(device)) {
        NoteSetUpCall(call.host);
        SelectionOfThread() = {device};
        card->isActive = true;
        ++card->users;
    }
    return call.error;
}

// Programs call this and aclrtGetCurrentContext to learn whether a thread has a context, so having none is no finding.
aclError aclrtGetDevice(int32_t* device)
{
    Call call("aclrtGetDevice");
    const Context* context = call.host.CurrentContext();
    return context != nullptr ? call.Return(device, context->card) : ACL_ERROR_RT_CONTEXT_NULL;
}

aclError aclrtGetCurrentContext(aclrtContext* context)
{
    Call call("aclrtGetCurrentContext");
    const Context* current = call.host.CurrentContext();
    return current != nullptr ? call.Return(context, current->handle) : ACL_ERROR_RT_CONTEXT_NULL;
}

aclError aclrtResetDevice(int32_t device) { return Reset("aclrtResetDevice", device, false); }
aclError aclrtResetDeviceForce(int32_t device) { return Reset("aclrtResetDeviceForce", device, true); }

aclError aclrtSynchronizeDevice() { return SynchroniseDevice("aclrtSynchronizeDevice", -1); }

aclError aclrtSynchronizeDeviceWithTimeout(int32_t milliseconds)
{
    return SynchroniseDevice("aclrtSynchronizeDeviceWithTimeout", milliseconds);
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device)
{
    Call call("aclrtCreateContext");
    if (Card* card = call.CardOf(device); card != nullptr && call.IsNotNull(context, "result")) {
        NoteSetUpCall(call.host);
        card->isActive = true;
        *context = SelectionOfThread().context = call.host.CreateContext(device).handle;
    }
    return call.error;
}

aclError aclrtSetCurrentContext(aclrtContext context)
{
    Call call("aclrtSetCurrentContext");
    const Context* found = call.Find(call.host.contexts, context, "a context", "aclrtCreateContext");
    if (found == nullptr) {
        return call.error;
    }
    const Card& card = call.host.cards[found->card];
    if (found->outlivedItsCard || (!card.isActive && call.host.defaultCard != card.number)) {
        call.Warn(fractile::FindingKind::Parameter,
                  "got a context of a device that has been reset, which a card cannot use; create a new one");
    }
    SelectionOfThread() =
        found == card.primary ? ThreadSelection{found->card} : ThreadSelection{SelectionOfThread().card, context};
    return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context)
{
    Call call("aclrtDestroyContext");
    Host& host = call.host;
    Context* found = call.Find(host.contexts, context, "a context", "aclrtCreateContext");
    if (found == nullptr) {
        return call.error;
    }
    if (found == host.cards[found->card].primary) {
        return call.Refuse("got a device's default context, which only aclrtResetDevice releases");
    }
    host.DestroyStreams(*found);
    host.Destroy(*found->defaultStream);
    host.contexts.erase(context);
    return ACL_SUCCESS;
}

aclError aclrtGetPrimaryCtxState(int32_t device, uint32_t* /*flags*/, int32_t* active)
{
    Call call("aclrtGetPrimaryCtxState");
    const Card* card = call.CardOf(device);
    return card == nullptr ? call.error : call.Return(active, card->users > 0 || call.host.defaultCard == device);
}

aclError aclrtDeviceCanAccessPeer(int32_t* canAccess, int32_t device, int32_t peer)
{
    Call call("aclrtDeviceCanAccessPeer");
    return ArePeers(call, device, peer) ? call.Return(canAccess, 1) : call.error;
}

aclError aclrtDeviceEnablePeerAccess(int32_t peer, uint32_t flags)
{
    Call call("aclrtDeviceEnablePeerAccess");
    if (flags != 0) {
        return call.Refuse("got the flags {}; they must be 0", flags);
    }
    if (const Context* context = call.CurrentContext(); context != nullptr && ArePeers(call, context->card, peer)) {
        call.host.cards[context->card].peers.insert(peer);
    }
    return call.error;
}

aclError aclrtDeviceDisablePeerAccess(int32_t peer)
{
    Call call("aclrtDeviceDisablePeerAccess");
    if (const Context* context = call.CurrentContext(); context != nullptr && ArePeers(call, context->card, peer)) {
        call.host.cards[context->card].peers.erase(peer);
    }
    return call.error;
}

aclError aclrtDevicePeerAccessStatus(int32_t device, int32_t peer, int32_t* enabled)
{
    Call call("aclrtDevicePeerAccessStatus");
    return ArePeers(call, device, peer) ? call.Return(enabled, call.host.cards[device].peers.contains(peer))
                                        : call.error;
}
