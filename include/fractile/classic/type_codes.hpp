// The codes by which a host tells a kernel an element type. As in the vendor's header, they differ from those of
// ge::DataType and of the macros from DT_INT16 on.
#pragma once

// The kernel of an operator has these names as macros, from operand_macros.hpp.
#if !defined(__CCE_KT_TEST__) && !defined(DT_FLOAT)

namespace AscendC {

// clang-format off
enum {
    DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16, DT_UINT16, DT_INT64, DT_UINT32, DT_UINT64, DT_BOOL,
    DT_DOUBLE, DT_STRING, DT_DUAL_SUB_INT8, DT_DUAL_SUB_UINT8, DT_COMPLEX64, DT_COMPLEX128, DT_QINT8, DT_QINT16,
    DT_QINT32, DT_QUINT8, DT_QUINT16, DT_RESOURCE, DT_STRING_REF, DT_DUAL, DT_VARIANT, DT_BF16, DT_UNDEFINED, DT_INT4,
    DT_UINT1, DT_INT2, DT_UINT2, DT_COMPLEX32, DT_HIFLOAT8, DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN, DT_FLOAT8_E8M0,
    DT_FLOAT6_E3M2, DT_FLOAT6_E2M3, DT_FLOAT4_E2M1, DT_FLOAT4_E1M2, DT_MAX
};
// clang-format on

} // namespace AscendC

#endif
