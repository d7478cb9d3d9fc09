// The C++ forms of the host calls. A copy needs none, since any pointer converts to void*.
#pragma once

#include <fractile/runtime/acl.hpp>

inline aclError aclrtSynchronizeDevice(int32_t milliseconds) { return aclrtSynchronizeDeviceWithTimeout(milliseconds); }

inline aclError aclrtSynchronizeStream(aclrtStream stream, int32_t milliseconds)
{
    return aclrtSynchronizeStreamWithTimeout(stream, milliseconds);
}

inline aclError aclrtSynchronizeEvent(aclrtEvent event, int32_t milliseconds)
{
    return aclrtSynchronizeEventWithTimeout(event, milliseconds);
}

inline aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event, int32_t seconds)
{
    return aclrtStreamWaitEventWithTimeout(stream, event, seconds);
}

inline aclError aclrtCreateStream(aclrtStream* stream, uint32_t priority, uint32_t flags)
{
    return aclrtCreateStreamWithConfig(stream, priority, flags);
}

inline aclError aclrtCreateEvent(aclrtEvent* event, uint32_t flags) { return aclrtCreateEventExWithFlag(event, flags); }

template <class Element>
aclError aclrtMalloc(Element** pointer, size_t bytes, aclrtMemMallocPolicy policy, aclrtMallocConfig* config = nullptr)
{
    void* memory = nullptr;
    const aclError error = aclrtMallocWithCfg(pointer == nullptr ? nullptr : &memory, bytes, policy, config);
    if (pointer != nullptr) {
        *pointer = static_cast<Element*>(memory);
    }
    return error;
}

template <class Element>
aclError aclrtMalloc(Element** pointer, size_t bytes, aclrtMallocConfig* config = nullptr)
{
    return aclrtMalloc(pointer, bytes, ACL_MEM_MALLOC_HUGE_FIRST, config);
}

template <class Element>
aclError aclrtMallocHost(Element** pointer, size_t bytes, aclrtMallocConfig* config = nullptr)
{
    void* memory = nullptr;
    const aclError error = aclrtMallocHostWithCfg(pointer == nullptr ? nullptr : &memory, bytes, config);
    if (pointer != nullptr) {
        *pointer = static_cast<Element*>(memory);
    }
    return error;
}

inline aclError aclrtHostRegister(void* pointer, uint64_t bytes, uint32_t flags)
{
    return aclrtHostRegisterV2(pointer, bytes, flags);
}
