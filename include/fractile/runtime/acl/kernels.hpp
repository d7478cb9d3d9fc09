// The host calls that load kernels and launch them by handle.
#pragma once

#include <cstddef>

#include <fractile/runtime/acl/streams.hpp>
#include <fractile/runtime/kernel_entry.hpp>

using aclrtBinary = void*;
using aclrtBinHandle = void*;
using aclrtFuncHandle = void*;
using aclrtArgsHandle = void*;
using aclrtParamHandle = void*;

#define ACL_RT_BINARY_MAGIC_ELF_AICORE 0x43554245U
#define ACL_RT_BINARY_MAGIC_ELF_VECTOR_CORE 0x41415246U
#define ACL_RT_BINARY_MAGIC_ELF_CUBE_CORE 0x41494343U

enum aclrtBinaryLoadOptionType {
    ACL_RT_BINARY_LOAD_OPT_LAZY_LOAD = 1,
    ACL_RT_BINARY_LOAD_OPT_LAZY_MAGIC = 2,
    ACL_RT_BINARY_LOAD_OPT_MAGIC = 2,
    ACL_RT_BINARY_LOAD_OPT_CPU_KERNEL_MODE = 3,
};

union aclrtBinaryLoadOptionValue {
    uint32_t isLazyLoad;
    uint32_t magic;
    int32_t cpuKernelMode;
    uint32_t rsv[4];
};

struct aclrtBinaryLoadOption {
    aclrtBinaryLoadOptionType type;
    aclrtBinaryLoadOptionValue value;
};

struct aclrtBinaryLoadOptions {
    aclrtBinaryLoadOption* options;
    size_t numOpt;
};

enum aclrtEngineType { ACL_RT_ENGINE_TYPE_AIC, ACL_RT_ENGINE_TYPE_AIV };

enum aclrtLaunchKernelAttrId {
    ACL_RT_LAUNCH_KERNEL_ATTR_SCHEM_MODE = 1,
    ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE,
    ACL_RT_LAUNCH_KERNEL_ATTR_ENGINE_TYPE,
    ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET,
    ACL_RT_LAUNCH_KERNEL_ATTR_BLOCK_TASK_PREFETCH,
    ACL_RT_LAUNCH_KERNEL_ATTR_DATA_DUMP,
    ACL_RT_LAUNCH_KERNEL_ATTR_TIMEOUT,
    ACL_RT_LAUNCH_KERNEL_ATTR_TIMEOUT_US,
    ACL_RT_LAUNCH_KERNEL_ATTR_ENABLE_PROFILING,
};

struct aclrtTimeoutUs {
    uint32_t timeoutLow;
    uint32_t timeoutHigh;
};

union aclrtLaunchKernelAttrValue {
    uint8_t schemMode;
    uint32_t dynUBufSize;
    aclrtEngineType engineType;
    uint32_t blockDimOffset;
    uint8_t isBlockTaskPrefetch;
    uint8_t isDataDump;
    uint16_t timeout;
    aclrtTimeoutUs timeoutUs;
    uint32_t rsv[4];
};

struct aclrtLaunchKernelAttr {
    aclrtLaunchKernelAttrId id;
    aclrtLaunchKernelAttrValue value;
};

struct aclrtLaunchKernelCfg {
    aclrtLaunchKernelAttr* attrs;
    size_t numAttrs;
};

// The launch copies the arguments from `dataOffset` on to GM, and puts their address at `addrOffset`.
struct aclrtPlaceHolderInfo {
    uint32_t addrOffset;
    uint32_t dataOffset;
};

extern "C" {

// A binary comes from aclrtcCompileProg, or from `fractile c++ --binary`.
aclError aclrtBinaryLoadFromFile(const char* path, aclrtBinaryLoadOptions* options, aclrtBinHandle* binary);
aclError aclrtBinaryLoadFromData(const void* data, size_t bytes, const aclrtBinaryLoadOptions* options,
                                 aclrtBinHandle* binary);
aclrtBinary aclrtCreateBinary(const void* data, size_t bytes);
aclError aclrtDestroyBinary(aclrtBinary description);
aclError aclrtBinaryLoad(aclrtBinary description, aclrtBinHandle* binary);
aclError aclrtBinaryUnLoad(aclrtBinHandle binary);

aclError aclrtBinaryGetFunction(aclrtBinHandle binary, const char* name, aclrtFuncHandle* function);
aclError aclrtGetFuncBySymbol(const void* kernel, aclrtFuncHandle* function);
aclError aclrtFunctionGetBinary(aclrtFuncHandle function, aclrtBinHandle* binary);
aclError aclrtGetFunctionName(aclrtFuncHandle function, uint32_t capacity, char* name);
aclError aclrtFunctionGetParamCount(const void* function, size_t* count);
aclError aclrtFunctionGetParamInfo(const void* function, size_t index, size_t* offset, size_t* bytes);

aclError aclrtKernelArgsInit(aclrtFuncHandle function, aclrtArgsHandle* arguments);
aclError aclrtKernelArgsAppend(aclrtArgsHandle arguments, void* value, size_t bytes, aclrtParamHandle* parameter);
aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle arguments, aclrtParamHandle* parameter);
aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle arguments, aclrtParamHandle parameter, size_t bytes,
                                             void** buffer);
aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle arguments, aclrtParamHandle parameter, void* value, size_t bytes);
aclError aclrtKernelArgsFinalize(aclrtArgsHandle arguments);

// A block of arguments is laid out like a struct of the kernel's parameters. The first two take it in GM.
aclError aclrtLaunchKernel(aclrtFuncHandle function, uint32_t blocks, const void* arguments, size_t bytes,
                           aclrtStream stream);
aclError aclrtLaunchKernelV2(aclrtFuncHandle function, uint32_t blocks, const void* arguments, size_t bytes,
                             aclrtLaunchKernelCfg* config, aclrtStream stream);
aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle function, uint32_t blocks, aclrtStream stream,
                                       aclrtLaunchKernelCfg* config, void* arguments, size_t bytes,
                                       aclrtPlaceHolderInfo* placeholders, size_t placeholderCount);
aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle function, uint32_t blocks, aclrtStream stream,
                                     aclrtLaunchKernelCfg* config, aclrtArgsHandle arguments, void* reserved);
aclError aclrtLaunchKernelWithArgsArray(void* functionOrKernel, uint32_t blocks, aclrtStream stream,
                                        aclrtLaunchKernelCfg* config, void** arguments);

} // extern "C"
