// The host calls that set up, choose and describe devices, and those that fetch a thread's last error.
#pragma once

#include <cstdint>

#include <fractile/runtime/acl/errors.hpp>

using aclrtContext = void*;

enum aclrtLastErrLevel { ACL_RT_THREAD_LEVEL };
enum aclrtRunMode { ACL_DEVICE, ACL_HOST };
enum aclrtDevResLimitType { ACL_RT_DEV_RES_CUBE_CORE, ACL_RT_DEV_RES_VECTOR_CORE };

enum aclrtDeviceStatus {
    ACL_RT_DEVICE_STATUS_NORMAL,
    ACL_RT_DEVICE_STATUS_ABNORMAL,
    ACL_RT_DEVICE_STATUS_END = 0xFFFF
};

enum aclDeviceInfo {
    ACL_DEVICE_INFO_UNDEFINED = -1,
    ACL_DEVICE_INFO_AI_CORE_NUM,
    ACL_DEVICE_INFO_VECTOR_CORE_NUM,
    ACL_DEVICE_INFO_L2_SIZE
};

enum aclrtDevAttr {
    ACL_DEV_ATTR_AICPU_CORE_NUM = 1,
    ACL_DEV_ATTR_AICORE_CORE_NUM = 101,
    ACL_DEV_ATTR_CUBE_CORE_NUM,
    ACL_DEV_ATTR_VECTOR_CORE_NUM = 201,
    ACL_DEV_ATTR_WARP_SIZE,
    ACL_DEV_ATTR_MAX_THREAD_PER_VECTOR_CORE,
    ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE,
    ACL_DEV_ATTR_MAX_GRID_DIM_X,
    ACL_DEV_ATTR_MAX_GRID_DIM_Y,
    ACL_DEV_ATTR_MAX_GRID_DIM_Z,
    ACL_DEV_ATTR_MAX_BLOCK_PER_GRID,
    ACL_DEV_ATTR_MAX_THREADS_PER_BLOCK,
    ACL_DEV_ATTR_MAX_BLOCK_DIM_X,
    ACL_DEV_ATTR_MAX_BLOCK_DIM_Y,
    ACL_DEV_ATTR_MAX_BLOCK_DIM_Z,
    ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE = 301,
    ACL_DEV_ATTR_L2_CACHE_SIZE,
    ACL_DEV_ATTR_SMP_ID = 401,
    ACL_DEV_ATTR_PHY_CHIP_ID,
    ACL_DEV_ATTR_SUPER_POD_DEVICE_ID,
    ACL_DEV_ATTR_SUPER_POD_SERVER_ID,
    ACL_DEV_ATTR_SUPER_POD_ID,
    ACL_DEV_ATTR_CUST_OP_PRIVILEGE,
    ACL_DEV_ATTR_MAINBOARD_ID,
    ACL_DEV_ATTR_HD_CONNECT_TYPE,
    ACL_DEV_ATTR_DEVICE_FORM_FACTOR,
    ACL_DEV_ATTR_IS_VIRTUAL = 501,
    ACL_DEV_ATTR_NPU_ARCH = 601,
};

extern "C" {

// Of the JSON file, only the default device counts.
aclError aclInit(const char* configPath);
aclError aclFinalize();
aclError aclFinalizeReference(uint64_t* references);

aclError aclrtGetDeviceCount(uint32_t* count);
aclError aclrtSetDevice(int32_t device);
aclError aclrtGetDevice(int32_t* device);
aclError aclrtResetDevice(int32_t device);
aclError aclrtResetDeviceForce(int32_t device);
aclError aclrtSynchronizeDevice();
aclError aclrtSynchronizeDeviceWithTimeout(int32_t milliseconds);

aclError aclrtCreateContext(aclrtContext* context, int32_t device);
aclError aclrtSetCurrentContext(aclrtContext context);
aclError aclrtGetCurrentContext(aclrtContext* context);
aclError aclrtDestroyContext(aclrtContext context);
aclError aclrtGetPrimaryCtxState(int32_t device, uint32_t* flags, int32_t* active);

// Access to a peer lets host calls copy between two devices. A kernel reaches only its own.
aclError aclrtDeviceCanAccessPeer(int32_t* canAccess, int32_t device, int32_t peer);
aclError aclrtDeviceEnablePeerAccess(int32_t peer, uint32_t flags);
aclError aclrtDeviceDisablePeerAccess(int32_t peer);
aclError aclrtDevicePeerAccessStatus(int32_t device, int32_t peer, int32_t* enabled);

// These describe the chip that the program's kernels are compiled for.
const char* aclrtGetSocName();
aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value);
aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo kind, int64_t* value);
aclError aclrtGetDeviceResLimit(int32_t device, aclrtDevResLimitType kind, uint32_t* cores);
aclError aclrtGetResInCurrentThread(aclrtDevResLimitType kind, uint32_t* cores);
aclError aclrtGetRunMode(aclrtRunMode* mode);
aclError aclrtQueryDeviceStatus(int32_t device, aclrtDeviceStatus* status);
aclError aclrtGetHardwareSyncAddr(void** address);

// Why this thread's calls have failed since it last asked, newest first; null if none has.
const char* aclGetRecentErrMsg();
aclError aclrtPeekAtLastError(aclrtLastErrLevel level);
aclError aclrtGetLastError(aclrtLastErrLevel level);

} // extern "C"
