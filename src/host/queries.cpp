// The host calls that describe a device.
#include "host/call.hpp"

namespace fractile::host {
namespace {

// Empty for what only a real board has.
std::optional<int64_t> AttributeOf(const Architecture& chip, aclrtDevAttr attribute)
{
    switch (attribute) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM: return chip.cubeCores;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM: return 2 * chip.cubeCores;
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE: return chip.Has(Quirk::VectorRegisters) ? chip.usableUbKiB << 10 : 0;
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE: return memory::LargestAllocation();
    case ACL_DEV_ATTR_L2_CACHE_SIZE: return int64_t{chip.l2MiB} << 20;
    case ACL_DEV_ATTR_NPU_ARCH: return chip.version;
    case ACL_DEV_ATTR_AICPU_CORE_NUM:
    case ACL_DEV_ATTR_IS_VIRTUAL: return 0;
    default: {
        // SIMT kernels do not run here, so their limits are 0, as on a chip without SIMT.
        const bool isOfSimt = attribute >= ACL_DEV_ATTR_WARP_SIZE && attribute <= ACL_DEV_ATTR_MAX_BLOCK_DIM_Z;
        return isOfSimt ? std::optional<int64_t>(0) : std::nullopt;
    }
    }
}

aclError Describe(Call& call, int64_t device, aclrtDevAttr attribute, int64_t* value)
{
    if (call.CardOf(device) == nullptr) {
        return call.error;
    }
    const std::optional<int64_t> known = AttributeOf(CurrentChip(), attribute);
    return known ? call.Return(value, *known)
                 : call.Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                             "got the attribute {}, which a virtual device lacks; ask for cores, memory or the "
                             "architecture",
                             static_cast<int>(attribute));
}

aclError CountCores(Call& call, aclrtDevResLimitType kind, uint32_t* cores)
{
    return call.Return(cores, CurrentChip().cubeCores * (kind == ACL_RT_DEV_RES_VECTOR_CORE ? 2 : 1));
}

} // namespace
} // namespace fractile::host

using namespace fractile::host;

aclError aclrtGetDeviceCount(uint32_t* count)
{
    Call call("aclrtGetDeviceCount");
    return call.Return(count, call.host.cards.size());
}

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value)
{
    Call call("aclrtGetDeviceInfo");
    return Describe(call, device, attribute, value);
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo kind, int64_t* value)
{
    Call call("aclGetDeviceCapability");
    switch (kind) {
    case ACL_DEVICE_INFO_AI_CORE_NUM: return Describe(call, device, ACL_DEV_ATTR_AICORE_CORE_NUM, value);
    case ACL_DEVICE_INFO_VECTOR_CORE_NUM: return Describe(call, device, ACL_DEV_ATTR_VECTOR_CORE_NUM, value);
    case ACL_DEVICE_INFO_L2_SIZE: return Describe(call, device, ACL_DEV_ATTR_L2_CACHE_SIZE, value);
    default: return call.Refuse("got the kind {}; it must be in 0..2", static_cast<int>(kind));
    }
}

aclError aclrtGetDeviceResLimit(int32_t device, aclrtDevResLimitType kind, uint32_t* cores)
{
    Call call("aclrtGetDeviceResLimit");
    return call.CardOf(device) != nullptr ? CountCores(call, kind, cores) : call.error;
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType kind, uint32_t* cores)
{
    Call call("aclrtGetResInCurrentThread");
    return call.CurrentContext() != nullptr ? CountCores(call, kind, cores) : call.error;
}

aclError aclrtGetRunMode(aclrtRunMode* mode) { return Call("aclrtGetRunMode").Return(mode, ACL_HOST); }

aclError aclrtQueryDeviceStatus(int32_t device, aclrtDeviceStatus* status)
{
    Call call("aclrtQueryDeviceStatus");
    return call.CardOf(device) != nullptr ? call.Return(status, ACL_RT_DEVICE_STATUS_NORMAL) : call.error;
}

// Cross-core flags need no registers here, but kernels read a word at this address.
aclError aclrtGetHardwareSyncAddr(void** address)
{
    static constexpr uint64_t kRegisters = 0;
    return Call("aclrtGetHardwareSyncAddr").Return(address, const_cast<uint64_t*>(&kRegisters));
}
