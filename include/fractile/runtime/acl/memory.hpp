// The host calls that allocate, describe, copy and fill memory.
#pragma once

#include <cstddef>

#include <fractile/runtime/acl/streams.hpp>

#define ACL_HOST_REG_MAPPED 0x2UL
#define ACL_HOST_REG_IOMEMORY 0x4UL
#define ACL_HOST_REG_READONLY 0x8UL
#define ACL_HOST_REG_PINNED 0x10000000UL

enum aclrtMemMallocPolicy {
    ACL_MEM_MALLOC_HUGE_FIRST,
    ACL_MEM_MALLOC_HUGE_ONLY,
    ACL_MEM_MALLOC_NORMAL_ONLY,
    ACL_MEM_MALLOC_HUGE_FIRST_P2P,
    ACL_MEM_MALLOC_HUGE_ONLY_P2P,
    ACL_MEM_MALLOC_NORMAL_ONLY_P2P,
    ACL_MEM_MALLOC_HUGE1G_ONLY,
    ACL_MEM_MALLOC_HUGE1G_ONLY_P2P,
    ACL_MEM_TYPE_LOW_BAND_WIDTH = 0x100,
    ACL_MEM_TYPE_HIGH_BAND_WIDTH = 0x1000,
    ACL_MEM_ACCESS_USER_SPACE_READONLY = 0x100000,
};

enum aclrtMemcpyKind {
    ACL_MEMCPY_HOST_TO_HOST,
    ACL_MEMCPY_HOST_TO_DEVICE,
    ACL_MEMCPY_DEVICE_TO_HOST,
    ACL_MEMCPY_DEVICE_TO_DEVICE,
    ACL_MEMCPY_DEFAULT,
    ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE,
    ACL_MEMCPY_INNER_DEVICE_TO_DEVICE,
    ACL_MEMCPY_INTER_DEVICE_TO_DEVICE,
};

enum aclrtMemAttr {
    ACL_DDR_MEM,
    ACL_HBM_MEM,
    ACL_DDR_MEM_HUGE,
    ACL_DDR_MEM_NORMAL,
    ACL_HBM_MEM_HUGE,
    ACL_HBM_MEM_NORMAL,
    ACL_DDR_MEM_P2P_HUGE,
    ACL_DDR_MEM_P2P_NORMAL,
    ACL_HBM_MEM_P2P_HUGE,
    ACL_HBM_MEM_P2P_NORMAL,
    ACL_HBM_MEM_HUGE1G,
    ACL_HBM_MEM_P2P_HUGE1G,
    ACL_MEM_NORMAL,
    ACL_MEM_HUGE,
    ACL_MEM_HUGE1G,
    ACL_MEM_P2P_NORMAL,
    ACL_MEM_P2P_HUGE,
    ACL_MEM_P2P_HUGE1G,
};

enum aclrtCmoType {
    ACL_RT_CMO_TYPE_PREFETCH,
    ACL_RT_CMO_TYPE_WRITEBACK,
    ACL_RT_CMO_TYPE_INVALID,
    ACL_RT_CMO_TYPE_FLUSH
};

enum aclrtMemLocationType {
    ACL_MEM_LOCATION_TYPE_HOST,
    ACL_MEM_LOCATION_TYPE_DEVICE,
    ACL_MEM_LOCATION_TYPE_UNREGISTERED,
    ACL_MEM_LOCATION_TYPE_MANAGED,
    ACL_MEM_LOCATION_TYPE_HOST_NUMA,
};

struct aclrtMemLocation {
    uint32_t id;
    aclrtMemLocationType type;
};

struct aclrtPtrAttributes {
    aclrtMemLocation location;
    uint32_t pageSize;
    uint32_t rsv[4];
};

enum aclrtMallocAttrType {
    ACL_RT_MEM_ATTR_RSV,
    ACL_RT_MEM_ATTR_MODULE_ID,
    ACL_RT_MEM_ATTR_DEVICE_ID,
    ACL_RT_MEM_ATTR_VA_FLAG
};

union aclrtMallocAttrValue {
    uint16_t moduleId;
    uint32_t deviceId;
    uint32_t vaFlag;
    uint8_t rsv[8];
};

struct aclrtMallocAttribute {
    aclrtMallocAttrType attr;
    aclrtMallocAttrValue value;
};

struct aclrtMallocConfig {
    aclrtMallocAttribute* attrs;
    size_t numAttrs;
};

extern "C" {

// New memory is zeroed, since programs add into it.
aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy policy);
aclError aclrtMallocAlign32(void** pointer, size_t bytes, aclrtMemMallocPolicy policy);
aclError aclrtMallocCached(void** pointer, size_t bytes, aclrtMemMallocPolicy policy);
aclError aclrtMallocWithCfg(void** pointer, size_t bytes, aclrtMemMallocPolicy policy, aclrtMallocConfig* config);
aclError aclrtFree(void* pointer);
aclError aclrtFreeWithDevSync(void* pointer);

// Host memory from these is pinned: an asynchronous copy may use it until the host has waited for that copy.
aclError aclrtMallocHost(void** pointer, size_t bytes);
aclError aclrtMallocHostWithCfg(void** pointer, uint64_t bytes, aclrtMallocConfig* config);
aclError aclrtHostRegisterV2(void* pointer, uint64_t bytes, uint32_t flags);
aclError aclrtFreeHost(void* pointer);
aclError aclrtFreeHostWithDevSync(void* pointer);
aclError aclrtHostUnregister(void* pointer);

aclError aclrtGetMemInfo(aclrtMemAttr kind, size_t* freeBytes, size_t* totalBytes);
aclError aclrtPointerGetAttributes(const void* pointer, aclrtPtrAttributes* attributes);

// aclrtMemcpy alone ignores its kind.
aclError aclrtMemcpy(void* dst, size_t dstMax, const void* src, size_t count, aclrtMemcpyKind kind);
aclError aclrtMemcpyAsync(void* dst, size_t dstMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream);
aclError aclrtMemcpy2d(void* dst, size_t dstPitch, const void* src, size_t srcPitch, size_t width, size_t height,
                       aclrtMemcpyKind kind);
aclError aclrtMemcpy2dAsync(void* dst, size_t dstPitch, const void* src, size_t srcPitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream);

aclError aclrtMemset(void* dst, size_t dstMax, int32_t byte, size_t count);
aclError aclrtMemsetAsync(void* dst, size_t dstMax, int32_t byte, size_t count, aclrtStream stream);
aclError aclrtMemsetD32(void* dst, size_t dstMax, uint32_t word, size_t words);
aclError aclrtMemsetD32Async(void* dst, size_t dstMax, uint32_t word, size_t words, aclrtStream stream);

// A prefetch changes no byte, so only its range is checked.
aclError aclrtCmoAsync(void* pointer, size_t bytes, aclrtCmoType operation, aclrtStream stream);

} // extern "C"
