// The host calls that load binaries and look up their kernels.
#include "host/binaries.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

#include "host/call.hpp"

namespace fractile::host {
namespace {

// Code is loaded into the process, whichever Device asked. Never destroyed, like that code.
struct LoadedCode {
    std::recursive_mutex mutex; // a library notes its kernels while it is being loaded
    std::map<const void*, detail::KernelEntry> kernels;
    std::map<std::string, KernelsByName, std::less<>> binaries; // by their bytes
    KernelsByName* loading = nullptr;
};

LoadedCode& AllCode()
{
    static auto& code = *new LoadedCode;
    return code;
}

// The loader maps what the headers promise, and would fault on a file that is cut short.
bool IsWholeLibrary(std::string_view bytes)
{
    Elf64_Ehdr header = {};
    bytes.copy(reinterpret_cast<char*>(&header), sizeof header);
    return bytes.starts_with(ELFMAG) && header.e_type == ET_DYN && header.e_shoff <= bytes.size() &&
           size_t{header.e_shnum} * header.e_shentsize <= bytes.size() - header.e_shoff;
}

aclError LoadBinary(Call& call, std::string_view bytes, const aclrtBinaryLoadOptions* options, aclrtBinHandle* binary)
{
    const Context* context = call.IsNotNull(binary, "result") ? call.CurrentContext() : nullptr;
    if (context == nullptr ||
        (options != nullptr && options->numOpt != 0 && !call.IsNotNull(options->options, "options"))) {
        return call.error;
    }
    for (size_t index = 0; options != nullptr && index < options->numOpt; ++index) {
        const aclrtBinaryLoadOptionType type = options->options[index].type;
        if (type != ACL_RT_BINARY_LOAD_OPT_LAZY_LOAD && type != ACL_RT_BINARY_LOAD_OPT_MAGIC) {
            return call.Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "got the option {}; it takes LAZY_LOAD and MAGIC",
                             static_cast<int>(type));
        }
    }
    const int32_t card = context->card;
    try {
        call.lock.unlock(); // the binary's initialisers may make host calls
        const KernelsByName& kernels = LoadKernels(bytes);
        call.lock.lock();
        return call.Return(binary, call.host.binaries.Create({.card = card, .kernels = &kernels}).handle);
    } catch (const std::runtime_error& fault) {
        return call.Fail(ACL_ERROR_INVALID_FILE, "{}; make a binary with aclrtcCompileProg or `fractile c++ --binary`",
                         std::string(fault.what()));
    }
}

Binary* BinaryOf(Call& call, aclrtBinHandle handle)
{
    return call.Find(call.host.binaries, handle, "a binary", "aclrtBinaryLoadFromData");
}

// Asking again gives the same handle.
void* HandleOf(Host& host, const Function& function)
{
    const auto known = std::ranges::find_if(host.functions, [&](const auto& entry) {
        const Function& other = entry.second;
        return other.entry.kernel == function.entry.kernel && other.binary == function.binary &&
               other.card == function.card;
    });
    return known != host.functions.end() ? known->second.handle : host.functions.Create(function).handle;
}

} // namespace

const KernelsByName& LoadKernels(std::string_view bytes)
{
    LoadedCode& code = AllCode();
    const std::lock_guard lock(code.mutex);
    if (const auto known = code.binaries.find(bytes); known != code.binaries.end()) {
        return known->second;
    }
    if (!IsWholeLibrary(bytes)) {
        throw std::runtime_error("got bytes that are no whole binary for this machine");
    }
    // It stays open: the loader tells libraries apart by their paths, and source lines are read through this one.
    const int file = memfd_create("fractile-binary", MFD_CLOEXEC);
    if (file < 0 || write(file, bytes.data(), bytes.size()) != std::ssize(bytes)) {
        const int error = errno;
        if (file >= 0) {
            close(file);
        }
        throw std::system_error(error, std::generic_category(), "cannot keep a copy of the binary");
    }
    KernelsByName kernels;
    code.loading = &kernels;
    const void* library = dlopen(fmt::format("/proc/self/fd/{}", file).c_str(), RTLD_NOW | RTLD_LOCAL);
    code.loading = nullptr;
    if (library == nullptr) {
        close(file);
        throw std::runtime_error(fmt::format("cannot load the binary: {}", dlerror()));
    }
    return code.binaries.emplace(bytes, std::move(kernels)).first->second;
}

std::optional<detail::KernelEntry> KernelAt(const void* address)
{
    LoadedCode& code = AllCode();
    const std::lock_guard lock(code.mutex);
    const auto found = code.kernels.find(address);
    return found != code.kernels.end() ? std::optional(found->second) : std::nullopt;
}

std::string MangledNameOf(const detail::KernelEntry& entry)
{
    Dl_info symbol = {};
    return dladdr(entry.kernel, &symbol) != 0 && symbol.dli_saddr == entry.kernel ? symbol.dli_sname : "";
}

} // namespace fractile::host

using namespace fractile::host;

void fractile::detail::NoteKernel(const KernelEntry& entry, const char* name)
{
    LoadedCode& code = AllCode();
    const std::lock_guard lock(code.mutex);
    code.kernels[entry.kernel] = entry;
    if (code.loading != nullptr && name != nullptr) {
        const std::string mangled = MangledNameOf(entry);
        code.loading->insert({{name, entry}, {mangled.empty() ? name : mangled, entry}});
    }
}

aclError aclrtBinaryLoadFromFile(const char* path, aclrtBinaryLoadOptions* options, aclrtBinHandle* binary)
{
    Call call("aclrtBinaryLoadFromFile");
    if (!call.IsNotNull(path, "path")) {
        return call.error;
    }
    std::ostringstream bytes;
    if (!(bytes << std::ifstream(path, std::ios::binary).rdbuf())) {
        return call.Fail(ACL_ERROR_RT_FILE_OPEN, "cannot read '{}'", std::string(path));
    }
    return LoadBinary(call, bytes.view(), options, binary);
}

aclError aclrtBinaryLoadFromData(const void* data, size_t bytes, const aclrtBinaryLoadOptions* options,
                                 aclrtBinHandle* binary)
{
    Call call("aclrtBinaryLoadFromData");
    return call.IsNotNull(data, "data") ? LoadBinary(call, {static_cast<const char*>(data), bytes}, options, binary)
                                        : call.error;
}

aclrtBinary aclrtCreateBinary(const void* data, size_t bytes)
{
    Call call("aclrtCreateBinary");
    return call.IsNotNull(data, "data")
               ? call.host.binaryData.Create({.bytes = {static_cast<const char*>(data), bytes}}).handle
               : nullptr;
}

aclError aclrtDestroyBinary(aclrtBinary description)
{
    Call call("aclrtDestroyBinary");
    if (call.Find(call.host.binaryData, description, "a binary", "aclrtCreateBinary") != nullptr) {
        call.host.binaryData.erase(description);
    }
    return call.error;
}

aclError aclrtBinaryLoad(aclrtBinary description, aclrtBinHandle* binary)
{
    Call call("aclrtBinaryLoad");
    const BinaryData* data = call.Find(call.host.binaryData, description, "a binary", "aclrtCreateBinary");
    return data == nullptr ? call.error : LoadBinary(call, data->bytes, nullptr, binary);
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binary)
{
    Call call("aclrtBinaryUnLoad");
    if (Host& host = call.host; BinaryOf(call, binary) != nullptr) {
        host.binaries.erase(binary);
        std::erase_if(host.functions, [&](const auto& entry) { return entry.second.binary == binary; });
        std::erase_if(host.arguments,
                      [&](const auto& entry) { return !host.functions.contains(entry.second.function); });
    }
    return call.error;
}

aclError aclrtBinaryGetFunction(aclrtBinHandle binary, const char* name, aclrtFuncHandle* function)
{
    Call call("aclrtBinaryGetFunction");
    const Binary* found = call.IsNotNull(name, "name") ? BinaryOf(call, binary) : nullptr;
    if (found == nullptr) {
        return call.error;
    }
    const auto kernel = found->kernels->find(name);
    if (kernel == found->kernels->end()) {
        std::string names;
        for (const auto& [known, entry] : *found->kernels) {
            names += (names.empty() ? "" : ", ") + known;
        }
        return call.Fail(ACL_ERROR_RT_KERNEL_LOOKUP, "got the name '{}'; the binary has {}", std::string(name),
                         names.empty() ? "no kernel, and a template needs aclrtcAddNameExpr" : names);
    }
    return call.Return(function, HandleOf(call.host, {nullptr, found->card, kernel->second, name, binary}));
}

aclError aclrtGetFuncBySymbol(const void* kernel, aclrtFuncHandle* function)
{
    const auto entry = KernelAt(kernel);
    Call call("aclrtGetFuncBySymbol");
    if (!entry) {
        return call.Fail(ACL_ERROR_RT_INVALID_DEVICE_FUNCTION,
                         "got no kernel that it knows; cast the kernel's name to void* in a file that `fractile` "
                         "compiles");
    }
    const Context* context = call.CurrentContext();
    return context == nullptr
               ? call.error
               : call.Return(function,
                             HandleOf(call.host, {nullptr, context->card, *entry, MangledNameOf(*entry), nullptr}));
}
