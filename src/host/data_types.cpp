// The sizes of the runtime's types, and its helpers for half values that it keeps as plain bits.
#include <fractile/numeric.hpp>
#include <fractile/runtime/acl/data_types.hpp>

size_t aclDataTypeSize(aclDataType type)
{
    switch (type) {
    case ACL_BOOL:
    case ACL_INT8:
    case ACL_UINT8:
    case ACL_HIFLOAT8:
    case ACL_FLOAT8_E5M2:
    case ACL_FLOAT8_E4M3FN:
    case ACL_FLOAT8_E8M0: return 1;
    case ACL_INT16:
    case ACL_UINT16:
    case ACL_FLOAT16:
    case ACL_BF16: return 2;
    case ACL_INT32:
    case ACL_UINT32:
    case ACL_FLOAT:
    case ACL_COMPLEX32: return 4;
    case ACL_INT64:
    case ACL_UINT64:
    case ACL_DOUBLE:
    case ACL_COMPLEX64: return 8;
    case ACL_COMPLEX128: return 16;
    default: return 0;
    }
}

float aclFloat16ToFloat(aclFloat16 bits) { return half::FromBits(bits); }

aclFloat16 aclFloatToFloat16(float value) { return half(value).bits; }
