// Kernels that are launched by handle. A binary is a shared library, whose initialisers note its kernels.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fractile/runtime/kernel_entry.hpp>

namespace fractile::host {

// Under the name in the source, and under the mangled one.
using KernelsByName = std::map<std::string, detail::KernelEntry>;

// Throws std::runtime_error if the bytes are no binary. The code stays loaded, since findings may name its lines.
const KernelsByName& LoadKernels(std::string_view bytes);

// Empty unless the kernel has been noted.
std::optional<detail::KernelEntry> KernelAt(const void* address);

// Empty for a kernel that its file does not export.
std::string MangledNameOf(const detail::KernelEntry& entry);

// What aclrtCreateBinary describes. The bytes stay the caller's.
struct BinaryData {
    void* handle = nullptr;
    std::string_view bytes;
};

struct Binary {
    void* handle = nullptr;
    int32_t card;
    const KernelsByName* kernels;
};

struct Function {
    void* handle = nullptr;
    int32_t card;
    detail::KernelEntry entry;
    std::string name;
    void* binary; // null for a kernel of the program itself
};

// A list of arguments that is put together call by call.
struct Arguments {
    struct Argument {
        void* handle;
        bool isPlaceholder; // then the kernel gets the address of a copy of `bytes` in GM
        std::vector<uint8_t> bytes;
    };

    void* handle = nullptr;
    void* function;
    std::vector<Argument> list = {};
    bool isFinal = false;
};

} // namespace fractile::host
