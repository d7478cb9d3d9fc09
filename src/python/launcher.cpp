// Moves a launch's arrays into GM and back.
#include "python/launcher.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace fractile::python {
namespace {

constexpr uint64_t kLargestSpare = 1 << 20;
constexpr uint64_t kPieceBytes = 64 << 10;
constexpr std::chrono::milliseconds kPatience(50);

void* HostPointer(uint64_t address) { return reinterpret_cast<void*>(address); }

[[noreturn]] void ThrowFailureOfCall()
{
    const char* why = aclGetRecentErrMsg();
    throw std::runtime_error(why != nullptr ? why : "a host call failed");
}

// A core that has crashed may hold the lock.
void FlushWhatKernelsPrinted()
{
    if (ftrylockfile(stdout) == 0) {
        std::fflush(stdout);
        funlockfile(stdout);
    }
}

} // namespace

std::vector<Launcher::Region> Launcher::RegionsOf(std::span<const Argument> arguments)
{
    std::multimap<uint64_t, size_t> byStart;
    for (size_t index = 0; index < arguments.size(); ++index) {
        if (arguments[index].role != Argument::Role::Value) {
            byStart.emplace(arguments[index].start, index);
        }
    }
    std::vector<Region> regions;
    for (const auto& [start, index] : byStart) {
        if (regions.empty() || start >= regions.back().start + regions.back().bytes) {
            regions.push_back({start, 0, {}});
        }
        Region& region = regions.back();
        region.bytes = std::max(region.bytes, start + arguments[index].bytes - region.start);
        region.arguments.push_back(index);
    }
    return regions;
}

void Launcher::Allocate()
{
    for (Region& region : regions_) {
        const auto spare = spares_.extract(region.bytes);
        region.inGm = spare ? spare.mapped() : Target().Allocate<uint8_t>(region.bytes);
    }
    for (const auto& [bytes, memory] : std::exchange(spares_, {})) {
        aclrtFree(memory);
    }
}

void Launcher::Release()
{
    for (const Region& region : std::exchange(regions_, {})) {
        if (region.bytes <= kLargestSpare) {
            spares_.emplace(region.bytes, region.inGm);
        } else {
            aclrtFree(region.inGm);
        }
    }
}

// These copies race with nothing, and a checked one would unwind the interpreter's stack to learn its line.
void Launcher::Copy(void* dst, const void* src, uint64_t bytes, aclrtMemcpyKind kind)
{
    const bool checks = std::exchange(Target().Settings().check, false);
    const aclError status = aclrtMemcpy(dst, bytes, src, bytes, kind);
    Target().Settings().check = checks;
    if (status != ACL_SUCCESS) {
        ThrowFailureOfCall();
    }
}

// True if the kernel has changed the array. Only the changed pieces are written, since an input may be mapped
// read-only, or be in use on another thread.
bool Launcher::CopyBack(const Region& region, const Argument& array)
{
    bool hasChanged = false;
    for (uint64_t done = 0; done < array.bytes; done += piece_.size()) {
        piece_.resize(std::min(array.bytes - done, kPieceBytes));
        Copy(piece_.data(), region.inGm + (array.start - region.start) + done, piece_.size(),
             ACL_MEMCPY_DEVICE_TO_HOST);
        void* onHost = HostPointer(array.start + done);
        if (std::memcmp(onHost, piece_.data(), piece_.size()) != 0) {
            hasChanged = true;
            if (array.role == Argument::Role::Array) {
                std::memcpy(onHost, piece_.data(), piece_.size());
            }
        }
    }
    return hasChanged;
}

// Returns the index of the last argument of that role which the kernel has changed.
std::optional<size_t> Launcher::CopyBackAll(Argument::Role role)
{
    std::optional<size_t> changed;
    for (const Region& region : regions_) {
        for (const size_t index : region.arguments) {
            if (arguments_[index].role == role && CopyBack(region, arguments_[index])) {
                changed = index;
            }
        }
    }
    return changed;
}

void Launcher::Start(void* kernel, uint32_t blocks, std::span<const Argument> arguments, const char* values)
{
    if (supervisor_.HasHalted()) {
        throw std::runtime_error("an earlier kernel of this profile has halted its device; begin a new one");
    }
    const Device::Scope scope(Target());
    arguments_.assign(arguments.begin(), arguments.end());
    regions_ = RegionsOf(arguments);
    Allocate();
    std::vector<std::string> packed(arguments.size());
    for (size_t index = 0; index < arguments.size(); ++index) {
        if (arguments[index].role == Argument::Role::Value) {
            packed[index].assign(values + arguments[index].start, arguments[index].bytes);
        }
    }
    for (const Region& region : regions_) {
        Copy(region.inGm, HostPointer(region.start), region.bytes, ACL_MEMCPY_HOST_TO_DEVICE);
        for (const size_t index : region.arguments) {
            const uint8_t* pointer = region.inGm + (arguments[index].start - region.start);
            packed[index].assign(reinterpret_cast<const char*>(&pointer), sizeof pointer);
        }
    }
    supervisor_.Start([&device = Target(), kernel, blocks, packed = std::move(packed)]() mutable {
        std::vector<void*> places(packed.size());
        std::ranges::transform(packed, places.begin(), [](std::string& bytes) { return bytes.data(); });
        const aclError started = aclrtLaunchKernelWithArgsArray(kernel, blocks, nullptr, nullptr, places.data());
        const aclError ended = aclrtSynchronizeDevice();
        if ((started != ACL_SUCCESS || ended != ACL_SUCCESS) && !device.HasErrors()) {
            ThrowFailureOfCall();
        }
    });
}

std::optional<Launcher::Outcome> Launcher::Await()
{
    const bool hasEnded = supervisor_.Await(kPatience);
    FlushWhatKernelsPrinted();
    if (!hasEnded) {
        return std::nullopt;
    }
    Outcome outcome;
    if (!supervisor_.HasHalted()) {
        const Device::Scope scope(Target());
        // The writable arrays come first, since a read-only view of one changes with it.
        CopyBackAll(Argument::Role::Array);
        outcome.changedReadOnly = CopyBackAll(Argument::Role::ReadOnlyArray);
        Release();
    }
    outcome.findings = Target().TakeFindings();
    return outcome;
}

std::vector<Finding> Launcher::Halt()
{
    supervisor_.Halt();
    FlushWhatKernelsPrinted();
    return Target().TakeFindings();
}

} // namespace fractile::python
