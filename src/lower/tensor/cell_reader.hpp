// Reads the elements of a tensor for a person to look at. That is no access: it draws no finding, and hides none.
#pragma once

#include <optional>
#include <string>

#include <fractile/tensor/cells.hpp>

#include "device/memory/card.hpp"
#include "host/gm_gate.hpp"

namespace fractile::inspection {

using detail::Cells;

class CellReader {
public:
    enum class State : uint8_t {
        Sound,
        Unwritten, // or computed from what is, or marked as wrong
        Outside,   // of its buffer or allocation
    };

    // In a kernel, the core's pipes first do all that they can without its later scalar code.
    explicit CellReader(const Cells& cells);

    // False for a buffer that the calling code lacks.
    bool IsInReach() const { return isInReach_; }

    State StateOf(int64_t index) const;

    // Of an element that is not outside. One of 4 bits has only these, and one of more than 64 only the bytes.
    uint64_t CodeOf(int64_t index) const { return cells_.BitsAt(cells_.FirstBitOf(index)); }
    const char* BytesOf(int64_t index) const
    {
        return static_cast<const char*>(const_cast<const void*>(cells_.data)) + (cells_.FirstBitOf(index) >> 3);
    }

    // The value, `?` or `-`.
    detail::CellText TextOf(int64_t index, const detail::Notation& notation = {}) const;

    // Such as `3 x 4 float at UB+96`.
    std::string Heading() const;

    // Abridged if it is long.
    std::string Matrix(const detail::Notation& notation = {}) const;

private:
    void BoundBy(const memory::Allocation& allocation, memory::Card& card);

    Cells cells_;
    uint64_t start_; // the offset in a buffer, or else the address
    uint64_t begin_ = 0;
    uint64_t end_ = 0; // of the memory, counted likewise
    bool isInReach_ = true;
    bool isBehind_ = false; // a pipe has yet to do something that was issued
    std::shared_ptr<memory::UnwrittenBytes> unwrittenGm_;
    std::optional<host::GmGate::Pass> pass_;
};

} // namespace fractile::inspection
