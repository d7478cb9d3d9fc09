// A GM allocation that frees itself.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include <fractile/runtime/acl.hpp>
#include <fractile/runtime/findings.hpp>

namespace fractile::tune {

// It starts as zeros, and takes up host memory only where it is touched.
class DeviceBuffer {
public:
    DeviceBuffer() = default;
    explicit DeviceBuffer(uint64_t bytes)
    {
        const FindingCapture quiet;
        void* data = nullptr;
        if (aclrtMalloc(&data, std::max<uint64_t>(bytes, 1), ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) {
            throw std::invalid_argument("a matrix of " + std::to_string(bytes) +
                                        " bytes does not fit this machine's memory; give a smaller shape");
        }
        data_.reset(data);
    }

    template <class Element = uint8_t>
    Element* Data() const
    {
        return static_cast<Element*>(data_.get());
    }

private:
    struct Free {
        void operator()(void* data) const { aclrtFree(data); }
    };

    std::unique_ptr<void, Free> data_;
};

} // namespace fractile::tune
