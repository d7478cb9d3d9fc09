// What a launch by handle must know of a kernel. Only a kernel's type tells it, so it is noted where that is known.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

namespace fractile::detail {

struct ParameterShape {
    size_t bytes;
    size_t alignment;
};

struct KernelEntry {
    void* kernel;
    const ParameterShape* parameters;
    size_t count;
    void (*call)(void* kernel, const void* const* arguments);
};

// Makes a kernel known by its address, and in a binary that is being loaded also by `name`, unless that is null.
void NoteKernel(const KernelEntry& entry, const char* name);

// An argument need not be aligned, nor its type have a default value.
template <class Value>
Value ArgumentAt(const void* place)
{
    alignas(Value) unsigned char bytes[sizeof(Value)];
    std::memcpy(bytes, place, sizeof bytes);
    return *reinterpret_cast<Value*>(bytes);
}

template <class... Parameters, size_t... kIndex>
KernelEntry EntryOf(void (*kernel)(Parameters...), std::index_sequence<kIndex...> /*all*/)
{
    static constexpr ParameterShape kShapes[] = {{sizeof(Parameters), alignof(Parameters)}..., {}};
    const auto call = [](void* erased, [[maybe_unused]] const void* const* arguments) {
        reinterpret_cast<decltype(kernel)>(erased)(ArgumentAt<std::decay_t<Parameters>>(arguments[kIndex])...);
    };
    return {reinterpret_cast<void*>(kernel), kShapes, sizeof...(Parameters), call};
}

// The rewriter puts this in the place of `void*` where a kernel is cast to that, and after each kernel of a binary.
class KernelSymbol {
public:
    template <class... Parameters>
    explicit KernelSymbol(void (*kernel)(Parameters...), const char* name = nullptr)
        : address_(reinterpret_cast<void*>(kernel))
    {
        NoteKernel(EntryOf(kernel, std::index_sequence_for<Parameters...>()), name);
    }

    // The rewriter goes by names, and may take a variable for a kernel.
    explicit KernelSymbol(const void* other) : address_(const_cast<void*>(other)) {}

    operator void*() const { return address_; }

private:
    void* address_;
};

} // namespace fractile::detail
