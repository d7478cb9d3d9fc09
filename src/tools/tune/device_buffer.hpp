// A GM allocation that frees itself.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "device/memory/global_memory.hpp"

namespace fractile::tune {

// It starts as zeros, and takes up host memory only where it is touched.
class DeviceBuffer {
public:
    DeviceBuffer() = default;
    explicit DeviceBuffer(uint64_t bytes) : data_(memory::Allocate(std::max<uint64_t>(bytes, 1), memory::Owner::Device))
    {
        if (!data_) {
            throw std::invalid_argument("a matrix of " + std::to_string(bytes) +
                                        " bytes does not fit this machine's memory; give a smaller shape");
        }
    }

    template <class Element = uint8_t>
    Element* Data() const
    {
        return static_cast<Element*>(data_.get());
    }

private:
    struct Free {
        void operator()(void* data) const { memory::Free(data, memory::Owner::Device); }
    };

    std::unique_ptr<void, Free> data_;
};

} // namespace fractile::tune
