// A vector call as a kernel writes it. The oracle works out its bytes from the manual's rules for masks and strides, so
// it judges the lowering too.
#pragma once

#include <cstdint>
#include <functional>

namespace fractile::mutation {

struct VectorCall {
    enum class Name : uint8_t { Add, Muls, Axpy, Duplicate, CastToFloat, CastToHalf, SumOfRepeats, Brcb };

    // What `mask` holds: a count in place of repeats and strides, the leading lanes or the bits of each repeat, or the
    // total of counter mode.
    enum class Form : uint8_t { Count, Leading, Bits, Counter };

    struct Operand {
        uint32_t offset;
        int64_t blockStride;
        int64_t repeatStride;
    };

    Name name;
    Form form;
    bool ofHalves; // and otherwise of floats; a cast has both
    uint64_t mask[2];
    int64_t repeats;
    Operand dst, a, b;
};

// Through the public API.
void Make(const VectorCall& call);

// Element by element: all the reads, and then all the writes.
void ForEachElement(const VectorCall& call,
                    const std::function<void(uint64_t offset, uint64_t bytes, bool writes)>& visit);

} // namespace fractile::mutation
