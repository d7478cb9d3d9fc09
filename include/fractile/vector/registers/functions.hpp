// Calling a vector function, ordering its moves, and the special register that it shares with scalar code.
#pragma once

#include <cstdint>

#include <fractile/runtime/core.hpp>
#include <fractile/runtime/vector_function.hpp>
#include <fractile/vector/registers/moves.hpp>

namespace fractile::registers {

// GetPhyAddr gives an offset in UB, and the function's scalar code may follow it as a pointer, so it is turned into
// one here. Offset 0 must stay null.
template <class Argument>
Argument AsRealPointer(Argument argument)
{
    if constexpr (std::is_pointer_v<Argument>) {
        if (const auto offset = reinterpret_cast<uintptr_t>(argument);
            offset != 0 && offset <= detail::kLargestOffset) {
            return reinterpret_cast<Argument>(PointerTo({Space::UB, offset}));
        }
    }
    return argument;
}

// The arguments are copied, since the function may have to queue.
template <auto function, class... Arguments>
void CallWith(const char* call, Arguments... arguments)
{
    CallFunction(call, [=]() mutable { function(arguments...); });
}

} // namespace fractile::registers

template <auto funcPtr, class... Args>
void asc_vf_call(Args&&... args)
{
    fractile::registers::CallWith<funcPtr>("asc_vf_call", fractile::registers::AsRealPointer(args)...);
}

namespace AscendC {

template <auto funcPtr, class... Args>
void VF_CALL(Args&&... args)
{
    fractile::registers::CallWith<funcPtr>("VF_CALL", fractile::registers::AsRealPointer(args)...);
}

// AR counts the bytes that Squeeze has kept and unaligned stores have stored.
enum class SpecialPurposeReg { AR };

template <SpecialPurposeReg spr>
int64_t GetSpr()
{
    return fractile::registers::ReadAr("GetSpr");
}

// Also as Reg::ClearSpr, in a vector function.
template <SpecialPurposeReg spr>
void ClearSpr()
{
    fractile::registers::CallFunction("ClearSpr", [] { fractile::registers::ClearAr("ClearSpr"); });
}

namespace Reg {

using AscendC::ClearSpr;
using AscendC::GetSpr;

enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };

// Later accesses of the kind `dst` wait for the earlier ones of the kind `src`.
template <MemType src, MemType dst>
void LocalMemBar()
{
    constexpr auto isAll = [](MemType type) { return type == MemType::VEC_ALL || type == MemType::SCALAR_ALL; };
    constexpr auto isLoad = [](MemType type) { return type == MemType::VEC_LOAD || type == MemType::SCALAR_LOAD; };
    constexpr auto isVector = [](MemType type) { return type <= MemType::VEC_LOAD || type == MemType::VEC_ALL; };
    static_assert(
        isAll(src) == isAll(dst) && !(isLoad(src) && isLoad(dst)) && (isVector(src) || isVector(dst)),
        "LocalMemBar: one side must be of the vector unit, and either one must be a store or both must be ALL");
    constexpr bool awaitsStores = src == MemType::VEC_STORE || src == MemType::VEC_ALL;
    if constexpr (src == MemType::VEC_LOAD && dst == MemType::VEC_STORE) {
        fractile::registers::FenceLoads("LocalMemBar");
    } else {
        fractile::registers::Fence("LocalMemBar", awaitsStores && (dst == MemType::VEC_LOAD || dst == MemType::VEC_ALL),
                                   awaitsStores && (dst == MemType::VEC_STORE || dst == MemType::VEC_ALL));
    }
}

// The offset is the sum of each loop's index times its stride, in elements. The outermost loop comes first.
template <class T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0)
{
    const auto step = static_cast<uint32_t>(stride0 * sizeof(T));
    return {index0 * step, step, true};
}

template <class T, class... Inner>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1, uint32_t stride1, Inner... inner)
{
    static_assert(sizeof...(Inner) % 2 == 0 && sizeof...(Inner) <= 4,
                  "CreateAddrReg takes an index and a stride for each of up to four loops");
    AddrReg address = CreateAddrReg<T>(index1, stride1, inner...);
    address.offset += CreateAddrReg<T>(index0, stride0).offset;
    return address;
}

} // namespace Reg
} // namespace AscendC
