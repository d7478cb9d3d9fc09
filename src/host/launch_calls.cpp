// The host calls that launch a kernel by its handle.
#include <algorithm>
#include <cstring>
#include <span>

#include <fractile/numeric/integer.hpp>
#include <fractile/runtime/dialect_support.hpp>

#include "host/allocations.hpp"
#include "host/arguments.hpp"
#include "host/submit.hpp"

namespace fractile::host {
namespace {

using detail::KernelEntry;

// A kernel that does not start leaves wrong results, so each failure here is an error.
class LaunchCall : public Call {
public:
    LaunchCall(const char* ownName, const void* function, uint32_t blocks, aclrtStream stream,
               const aclrtLaunchKernelCfg* config)
        : Call(ownName, Severity::Error), config_(blocks, {}, stream)
    {
        stream_ = StreamForWork(stream);
        const Function* found = stream_ != nullptr ? FunctionOf(*this, function) : nullptr;
        if (found != nullptr && found->card != stream_->context->card) {
            Refuse("got a function of device {}, and this thread uses device {}; get it again here", found->card,
                   stream_->context->card);
        } else if (found != nullptr) {
            entry = found->entry;
            if (config != nullptr && config->numAttrs != 0 && IsNotNull(config->attrs, "attributes")) {
                Configure({config->attrs, config->numAttrs});
            }
        }
    }

    // The copies of a launch that has started belong to its stream. Any others are freed here.
    ~LaunchCall()
    {
        for (void* copy : copiesInGm_) {
            host.gm.Free(copy, memory::Owner::Device);
        }
    }

    void* CopyToGm(std::span<const uint8_t> bytes)
    {
        void* copy = host.gm.Allocate(std::max<size_t>(bytes.size(), 1), memory::Owner::Device, stream_->context->card);
        if (copy == nullptr) {
            Fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "cannot get {} bytes for a placeholder", bytes.size());
            return nullptr;
        }
        std::ranges::copy(bytes, static_cast<uint8_t*>(copy));
        return copiesInGm_.emplace_back(copy);
    }

    aclError Run(const void* const* arguments)
    {
        if (error != ACL_SUCCESS) {
            return error;
        }
        void* const stream = stream_->handle;
        lock.unlock();
        {
            const detail::Chevrons launch(config_.blocks); // so that the call stages the kernel
            entry.call(entry.kernel, arguments);
        }
        error = RunStaged(name, config_, inBatchMode_);
        lock.lock();
        if (Stream* found = host.streams.Find(stream)) {
            found->argumentMemory.insert(found->argumentMemory.end(), copiesInGm_.begin(), copiesInGm_.end());
            copiesInGm_.clear();
        }
        return error;
    }

    aclError RunWithBlock(std::span<const uint8_t> block)
    {
        const std::vector<size_t> offsets = OffsetsOf(entry);
        if (error == ACL_SUCCESS && block.size() < offsets.back()) {
            Refuse("got {} bytes of arguments; the kernel's {} parameters take {}", block.size(), entry.count,
                   offsets.back());
        }
        std::vector<const void*> arguments;
        for (size_t index = 0; error == ACL_SUCCESS && index < entry.count; ++index) {
            arguments.push_back(&block[offsets[index]]);
        }
        return Run(arguments.data());
    }

    KernelEntry entry = {};

private:
    // All cores of a launch can be live together and nothing times out, so few attributes matter.
    void Configure(std::span<const aclrtLaunchKernelAttr> attributes)
    {
        const auto has = [&](aclrtLaunchKernelAttrId id) {
            return std::ranges::count(attributes, id, &aclrtLaunchKernelAttr::id) != 0;
        };
        if (has(ACL_RT_LAUNCH_KERNEL_ATTR_TIMEOUT) && has(ACL_RT_LAUNCH_KERNEL_ATTR_TIMEOUT_US)) {
            Refuse("got a timeout in seconds and one in microseconds; give one");
        }
        for (const auto& [id, value] : attributes) {
            if (id == ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE) {
                config_.ub = value.dynUBufSize;
            } else if (id == ACL_RT_LAUNCH_KERNEL_ATTR_SCHEM_MODE) {
                inBatchMode_ = value.schemMode == 1;
            } else if (id == ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET && value.blockDimOffset != 0) {
                Refuse("got a blockDimOffset of {}; only Atlas inference chips take one", value.blockDimOffset);
            }
        }
    }

    LaunchConfig config_;
    bool inBatchMode_ = false;
    Stream* stream_;
    std::vector<void*> copiesInGm_;
};

aclError LaunchWithGm(LaunchCall& launch, const void* arguments, size_t bytes)
{
    if (launch.error == ACL_SUCCESS && bytes != 0) {
        PlaceOf(launch, "block of arguments", {arguments, bytes}, true);
    }
    return launch.RunWithBlock({static_cast<const uint8_t*>(arguments), bytes});
}

} // namespace
} // namespace fractile::host

using namespace fractile::host;

aclError aclrtLaunchKernel(aclrtFuncHandle function, uint32_t blocks, const void* arguments, size_t bytes,
                           aclrtStream stream)
{
    LaunchCall launch("aclrtLaunchKernel", function, blocks, stream, nullptr);
    return LaunchWithGm(launch, arguments, bytes);
}

aclError aclrtLaunchKernelV2(aclrtFuncHandle function, uint32_t blocks, const void* arguments, size_t bytes,
                             aclrtLaunchKernelCfg* config, aclrtStream stream)
{
    LaunchCall launch("aclrtLaunchKernelV2", function, blocks, stream, config);
    return LaunchWithGm(launch, arguments, bytes);
}

aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle function, uint32_t blocks, aclrtStream stream,
                                       aclrtLaunchKernelCfg* config, void* arguments, size_t bytes,
                                       aclrtPlaceHolderInfo* placeholders, size_t placeholderCount)
{
    LaunchCall launch("aclrtLaunchKernelWithHostArgs", function, blocks, stream, config);
    if (launch.error != ACL_SUCCESS || (bytes != 0 && !launch.IsNotNull(arguments, "arguments")) ||
        (placeholderCount != 0 && !launch.IsNotNull(placeholders, "placeholders"))) {
        return launch.error;
    }
    const std::span given(static_cast<const uint8_t*>(arguments), bytes);
    std::vector<uint8_t> block(given.begin(), given.end());
    for (const auto& [addrOffset, dataOffset] : std::span(placeholders, placeholderCount)) {
        if (addrOffset + sizeof(void*) > bytes || dataOffset > bytes) {
            return launch.Refuse("got a placeholder with the offsets {} and {}, outside its {} bytes of arguments",
                                 addrOffset, dataOffset, bytes);
        }
        const void* copy = launch.CopyToGm(given.subspan(dataOffset));
        std::memcpy(&block[addrOffset], &copy, sizeof copy);
    }
    return launch.RunWithBlock(block);
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle function, uint32_t blocks, aclrtStream stream,
                                     aclrtLaunchKernelCfg* config, aclrtArgsHandle arguments, void* /*reserved*/)
{
    LaunchCall launch("aclrtLaunchKernelWithConfig", function, blocks, stream, config);
    const Arguments* found = launch.error == ACL_SUCCESS ? ArgumentsOf(launch, arguments) : nullptr;
    if (found == nullptr) {
        return launch.error;
    }
    const KernelEntry& entry = launch.entry;
    if (!found->isFinal) {
        return launch.Refuse(
            "got a list of arguments that is not final; call aclrtKernelArgsFinalize after each change");
    }
    if (found->list.size() != entry.count) {
        return launch.Refuse("got {} arguments for a kernel with {} parameters", found->list.size(), entry.count);
    }
    const std::vector<size_t> offsets = OffsetsOf(entry);
    std::vector<uint8_t> block(offsets.back());
    for (size_t index = 0; index < entry.count; ++index) {
        const auto& [handle, isPlaceholder, bytes] = found->list[index];
        const size_t given = isPlaceholder ? sizeof(void*) : bytes.size();
        const size_t needed = entry.parameters[index].bytes;
        if (given < needed || given > fractile::RoundUp(needed, sizeof(void*))) {
            return launch.Refuse("got {} bytes for parameter {}, which has {}", given, index, needed);
        }
        const void* copy = isPlaceholder ? launch.CopyToGm(bytes) : nullptr;
        std::memcpy(&block[offsets[index]], isPlaceholder ? static_cast<const void*>(&copy) : bytes.data(), needed);
    }
    return launch.RunWithBlock(block);
}

aclError aclrtLaunchKernelWithArgsArray(void* functionOrKernel, uint32_t blocks, aclrtStream stream,
                                        aclrtLaunchKernelCfg* config, void** arguments)
{
    aclrtFuncHandle function = functionOrKernel;
    if (KernelAt(functionOrKernel)) {
        aclrtGetFuncBySymbol(functionOrKernel, &function);
    }
    LaunchCall launch("aclrtLaunchKernelWithArgsArray", function, blocks, stream, config);
    for (size_t index = 0; launch.error == ACL_SUCCESS && index < launch.entry.count; ++index) {
        launch.IsNotNull(arguments != nullptr ? arguments[index] : nullptr, "argument");
    }
    return launch.Run(arguments);
}
