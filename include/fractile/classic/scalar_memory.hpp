// The scalar unit's way to GM: its data cache, the accesses that go past it, and atomic updates of one word.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/arch/target.hpp>
#include <fractile/classic/tensors.hpp>
#include <fractile/classic/uncached.hpp>

namespace fractile::classic {

template <class Word>
constexpr void RequireUncachedType()
{
    static_assert(std::is_integral_v<Word>, "ReadGmByPassDCache, WriteGmByPassDCache: the type must be an integer; "
                                            "pass the bits of any other");
}

template <uint32_t version, class Word, bool computes>
constexpr void RequireAtomicType()
{
    constexpr bool isUnsigned = std::is_same_v<Word, uint32_t> || std::is_same_v<Word, uint64_t>;
    if constexpr (!ArchitectureOf(version).Has(Quirk::ScalarAtomics)) {
        static_assert(sizeof(Word) == 0, "AtomicAdd and its kin exist on 3510 only; on 2201 use SetAtomicAdd and a "
                                         "DataCopy to GM");
    } else if constexpr (computes) {
        static_assert(isUnsigned || std::is_same_v<Word, int32_t> || std::is_same_v<Word, int64_t> ||
                          std::is_same_v<Word, float>,
                      "AtomicAdd, AtomicMax, AtomicMin: the type must be float, or an integer of 32 or 64 bits");
    } else {
        static_assert(isUnsigned, "AtomicCas, AtomicExch: the type must be uint32_t or uint64_t");
    }
}

} // namespace fractile::classic

namespace AscendC {

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

template <class Element, CacheLine lines, DcciDst memory = DcciDst::CACHELINE_OUT, template <class> class Tensor>
void DataCacheCleanAndInvalid(const Tensor<Element>& tensor)
{
    const fractile::isa::Address address = tensor.Untyped().address;
    if constexpr (memory == DcciDst::CACHELINE_UB) {
        return; // scalar code reaches UB directly here
    } else if constexpr (lines == CacheLine::ENTIRE_DATA_CACHE) {
        fractile::classic::FlushDataCache(nullptr);
    } else if (address.space == fractile::Space::GM && address.offset != 0) {
        fractile::classic::FlushDataCache(fractile::PointerTo(address));
    }
}

// No value depends on what is loaded early.
template <class Offset>
void DataCachePreload(const GlobalTensor<uint64_t>& /*src*/, Offset /*byteOffset*/)
{
}
inline int64_t GetICachePreloadStatus() { return 0; }

// How scalar accesses use L2, on which no value depends either.
template <CacheRwMode use, CacheMode mode>
void SetScalarCacheMode()
{
    for (const int index : {0, 1}) {
        if ((static_cast<int>(use) >> index & 1) != 0) {
            fractile::CurrentCore().scalarCacheModes[index] = static_cast<uint8_t>(mode);
        }
    }
}

template <CacheRwMode use>
CacheMode GetScalarCacheMode()
{
    return static_cast<CacheMode>(fractile::CurrentCore().scalarCacheModes[use == CacheRwMode::WRITE ? 1 : 0]);
}

template <MemDsbT memory>
void DataSyncBarrier()
{
    if constexpr (memory != MemDsbT::SEQ) {
        fractile::classic::LandScalarStores("DataSyncBarrier");
    }
}

template <class Word>
std::remove_cv_t<Word> ReadGmByPassDCache(Word* address)
{
    fractile::classic::RequireUncachedType<Word>();
    return fractile::classic::LoadUncached<std::remove_cv_t<Word>>("ReadGmByPassDCache", address);
}

template <class Word>
void WriteGmByPassDCache(Word* address, Word value)
{
    fractile::classic::RequireUncachedType<Word>();
    fractile::classic::StoreUncached<Word>("WriteGmByPassDCache", address, value);
}

enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };

// This register serves a scalar store that only the vendor's compiler can emit. Copies obey SetAtomicAdd.
template <AtomicDtype type, AtomicOp operation>
void SetStoreAtomicConfig()
{
    fractile::CurrentCore().storeAtomicType = static_cast<uint8_t>(type);
}

inline void GetStoreAtomicConfig(uint16_t& type, uint16_t& operation)
{
    type = fractile::CurrentCore().storeAtomicType;
    operation = static_cast<uint16_t>(AtomicOp::ATOMIC_SUM);
}

inline namespace FRACTILE_ARCH_NAMESPACE {

// Each returns what the word held. Integer sums wrap.
template <class Word>
Word AtomicAdd(Word* address, Word value)
{
    fractile::classic::RequireAtomicType<fractile::kTarget.version, Word, true>();
    using Sum = fractile::classic::WrappingSum<Word>;
    return fractile::classic::UpdateAtomically("AtomicAdd", address, [value](Word old) {
        return static_cast<Word>(static_cast<Sum>(old) + static_cast<Sum>(value));
    });
}

template <class Word>
Word AtomicMax(Word* address, Word value)
{
    fractile::classic::RequireAtomicType<fractile::kTarget.version, Word, true>();
    return fractile::classic::UpdateAtomically("AtomicMax", address,
                                               [value](Word old) { return old < value ? value : old; });
}

template <class Word>
Word AtomicMin(Word* address, Word value)
{
    fractile::classic::RequireAtomicType<fractile::kTarget.version, Word, true>();
    return fractile::classic::UpdateAtomically("AtomicMin", address,
                                               [value](Word old) { return value < old ? value : old; });
}

template <class Word>
Word AtomicExch(Word* address, Word value)
{
    fractile::classic::RequireAtomicType<fractile::kTarget.version, Word, false>();
    return fractile::classic::UpdateAtomically("AtomicExch", address, [value](Word /*old*/) { return value; });
}

template <class Word>
Word AtomicCas(Word* address, Word expected, Word value)
{
    fractile::classic::RequireAtomicType<fractile::kTarget.version, Word, false>();
    return fractile::classic::UpdateAtomically("AtomicCas", address,
                                               [=](Word old) { return old == expected ? value : old; });
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC
