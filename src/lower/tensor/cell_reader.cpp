// Finds the memory and the state of each element, and prints a tensor.
#include "lower/tensor/cell_reader.hpp"

#include <fractile/tensor/inspect.hpp>

#include "device/cores/core.hpp"
#include "host/host.hpp"

namespace fractile {
namespace inspection {

CellReader::CellReader(const Cells& cells) : cells_(cells), start_(reinterpret_cast<uintptr_t>(cells.data))
{
    if (cells.isOnHost || !InKernel()) {
        isInReach_ = cells.isOnHost || cells.space == Space::GM;
        end_ = isInReach_ && start_ != 0 ? UINT64_MAX : 0; // host code may call any memory GM
        if (!cells.isOnHost && cells.space == Space::GM) {
            host::Host& host = host::CurrentHost();
            pass_.emplace(host.gate);
            if (const auto allocation = host.gm.Near(start_)) {
                BoundBy(*allocation, host.cards[allocation->card]);
            }
        }
        return;
    }
    device::Core& core = device::Core::Current();
    start_ = AddressOf(cells.space, cells.data).offset;
    cells_.data = PointerTo({cells.space, start_}); // it may have been an offset
    isInReach_ = cells.space == Space::GM || cells.space == Space::Mailbox || ActsAs(OwnerOf(cells.space));
    if (!isInReach_) {
        return;
    }
    isBehind_ = !core.LetPipesCatchUp();
    if (cells.space != Space::GM) {
        end_ = core.architecture->BytesOf(cells.space);
    } else if (const auto allocation = memory::AllocationNear(start_)) {
        BoundBy(*allocation, memory::Card::Current());
    }
}

void CellReader::BoundBy(const memory::Allocation& allocation, memory::Card& card)
{
    begin_ = allocation.start;
    end_ = allocation.freed ? begin_ : begin_ + allocation.bytes;
    unwrittenGm_ = card.unwritten.BytesOf(allocation.start, allocation.bytes);
}

CellReader::State CellReader::StateOf(int64_t index) const
{
    const uint64_t first = start_ + (cells_.FirstBitOf(index) >> 3);
    const uint64_t bytes = DivideUp(cells_.bits, 8U);
    if (first < begin_ || first >= end_ || bytes > end_ - first) {
        return State::Outside;
    }
    if (cells_.space != Space::GM) {
        return device::Core::Current().IsSound({cells_.space, first}, bytes) ? State::Sound : State::Unwritten;
    }
    std::vector<memory::UnwrittenRun> runs;
    return unwrittenGm_ && unwrittenGm_->Find(first, first + bytes, runs) && !runs.empty() ? State::Unwritten
                                                                                           : State::Sound;
}

detail::CellText CellReader::TextOf(int64_t index, const detail::Notation& notation) const
{
    if (const State state = StateOf(index); state != State::Sound) {
        return detail::CellText::Of("%s", state == State::Unwritten ? "?" : "-");
    }
    return detail::TextOfCell(cells_, index, notation);
}

std::string CellReader::Heading() const
{
    std::string text;
    detail::WriteKind([&](const char* part) { text += part; }, cells_.axes, NameOf(cells_.type));
    if (!cells_.isOnHost) {
        text += cells_.space != Space::GM ? fmt::format(" at {}+{}", NameOf(cells_.space), start_)
                : start_ != 0             ? " in GM"
                                          : " with no memory";
    }
    if (!isInReach_) {
        text += fmt::format(", which only a {} core can see", NameOf(OwnerOf(cells_.space)));
    }
    return text + (isBehind_ ? ", while a pipe still waits for a later signal" : "");
}

std::string CellReader::Matrix(const detail::Notation& notation) const
{
    std::string text;
    const auto put = [&](const char* part) { text += part; };
    const auto textOf = [&](int64_t index) { return TextOf(index, notation); };
    detail::MatrixWriter(put, cells_.axes, textOf).Write();
    return text;
}

} // namespace inspection

void detail::PrintCells(const Cells& cells, const Notation& notation, void* stream, void (*put)(void*, const char*))
{
    const inspection::CellReader reader(cells);
    put(stream, (reader.Heading() + (reader.IsInReach() ? "\n" + reader.Matrix(notation) : "")).c_str());
}

} // namespace fractile
