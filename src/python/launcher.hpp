// Launches kernels on arrays that lie in the host's memory.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include <fractile/runtime/supervisor.hpp>

namespace fractile::python {

// As _arguments.py packs it.
struct Argument {
    enum class Role : uint64_t { Value, Array, ReadOnlyArray };

    Role role;
    uint64_t start; // an array's address, or a value's offset among the values
    uint64_t bytes; // never 0
};

// A device for one thread at a time.
class Launcher {
public:
    struct Outcome {
        std::vector<Finding> findings;
        std::optional<size_t> changedReadOnly = {}; // the index of such an argument
    };

    Launcher(uint32_t architecture, const Options& options) : supervisor_(Device(architecture, options)) {}

    // Copies each array into an allocation in GM, and starts the kernel. Arrays that overlap share one.
    void Start(void* kernel, uint32_t blocks, std::span<const Argument> arguments, const char* values);

    // Copies the arrays back once the kernel has ended. Until then it returns nothing, soon enough for the interpreter
    // to handle its signals.
    std::optional<Outcome> Await();

    // Gives up on a kernel that has not ended, and returns its findings so far. The arrays stay as they were.
    std::vector<Finding> Halt();

    Device& Target() { return supervisor_.Supervised(); }

private:
    // Host bytes that have one allocation.
    struct Region {
        uint64_t start;
        uint64_t bytes;
        std::vector<size_t> arguments;
        uint8_t* inGm = nullptr;
    };

    static std::vector<Region> RegionsOf(std::span<const Argument> arguments);
    void Allocate();
    void Release();
    void Copy(void* dst, const void* src, uint64_t bytes, aclrtMemcpyKind kind);
    bool CopyBack(const Region& region, const Argument& array);
    std::optional<size_t> CopyBackAll(Argument::Role role);

    Supervisor supervisor_;
    std::vector<Argument> arguments_; // of the launch that has started
    std::vector<Region> regions_;
    std::vector<uint8_t> piece_;

    // The last launch's small allocations, by size. To map one anew takes longer than a tiny kernel does.
    std::multimap<uint64_t, uint8_t*> spares_;
};

} // namespace fractile::python
