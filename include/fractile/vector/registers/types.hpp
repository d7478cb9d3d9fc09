// The registers that a vector function declares, under the names of the C++ API and of the C API.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/arch/target.hpp>
#include <fractile/isa/registers.hpp>
#include <fractile/numeric/forward.hpp>

namespace fractile::registers {
inline namespace FRACTILE_ARCH_NAMESPACE {

// Every register type instantiates RequireRegisters<void>, so a kernel for 2201 gets one error, however many it has.
template <class Void>
struct RequireRegisters {
    static_assert(std::is_void_v<Void> && kTarget.Has(Quirk::VectorRegisters),
                  "this architecture has no vector registers: compile for 3510, or use the calls on LocalTensor");
};

} // namespace FRACTILE_ARCH_NAMESPACE

// One register of `Element`. All have one layout, since kernels cast references between them.
template <class Element>
struct Vector : isa::Register {
    using ActualT = Element;
    static constexpr int REG_NUM = 1;

    Vector() { static_cast<void>(sizeof(RequireRegisters<std::enable_if_t<sizeof(Element*) != 0>>)); }

    // A cast keeps the bits.
    explicit Vector(const isa::Register& other) : isa::Register(other) {}
};

} // namespace fractile::registers

using vector_int4x2_t = fractile::registers::Vector<int4x2_t>;
using vector_int8_t = fractile::registers::Vector<int8_t>;
using vector_uint8_t = fractile::registers::Vector<uint8_t>;
using vector_int16_t = fractile::registers::Vector<int16_t>;
using vector_uint16_t = fractile::registers::Vector<uint16_t>;
using vector_int32_t = fractile::registers::Vector<int32_t>;
using vector_uint32_t = fractile::registers::Vector<uint32_t>;
using vector_int64_t = fractile::registers::Vector<int64_t>;
using vector_uint64_t = fractile::registers::Vector<uint64_t>;
using vector_half = fractile::registers::Vector<half>;
using vector_bfloat16_t = fractile::registers::Vector<bfloat16_t>;
using vector_float = fractile::registers::Vector<float>;
using vector_hifloat8_t = fractile::registers::Vector<hifloat8_t>;
using vector_fp8_e4m3fn_t = fractile::registers::Vector<fp8_e4m3fn_t>;
using vector_fp8_e5m2_t = fractile::registers::Vector<fp8_e5m2_t>;
using vector_fp8_e8m0_t = fractile::registers::Vector<fp8_e8m0_t>;
using vector_fp4x2_e2m1_t = fractile::registers::Vector<fp4x2_e2m1_t>;
using vector_fp4x2_e1m2_t = fractile::registers::Vector<fp4x2_e1m2_t>;

using vector_bool = fractile::isa::MaskRegister;
using vector_address = fractile::isa::AddressRegister;
using addr_reg = vector_address;
using iter_reg = vector_address;
using vector_align = fractile::isa::UnalignedRegister;
using vector_load_unalign = vector_align;
using vector_store_unalign = vector_align;

namespace AscendC {
namespace Reg {

// Stands for "as the register has it".
struct DefaultType {};

struct RegTrait {
    int REG_NUM = 1;
};

inline constexpr RegTrait RegTraitNumOne = {1};
inline constexpr RegTrait RegTraitNumTwo = {2};

// With RegTraitNumTwo, reg[0] has the low half of each element and reg[1] the high half.
template <class T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
    using ActualT = T;
    using RegType = fractile::registers::Vector<T>;
    static constexpr RegTrait trait = regTrait;
    static constexpr int REG_NUM = regTrait.REG_NUM;
    static_assert(REG_NUM == 1 || sizeof(T) == 8 || (sizeof(T) == 4 && std::is_class_v<T>),
                  "RegTensor: RegTraitNumTwo is for 64-bit types and complex32; give other types RegTraitNumOne");

    RegTensor() {} // NOLINT(modernize-use-equals-default): `RegTensor<T>{}` must not clear half a kilobyte
    operator RegType&() { return reg[0]; }
    operator const RegType&() const { return reg[0]; }

    RegType reg[REG_NUM];
};

using MaskReg = vector_bool;
using AddrReg = vector_address;
using UnalignReg = vector_align;
using UnalignRegForLoad = vector_align;
using UnalignRegForStore = vector_align;

enum class HighLowPart { LOWEST, HIGHEST };

} // namespace Reg

namespace MicroAPI = Reg;

} // namespace AscendC
