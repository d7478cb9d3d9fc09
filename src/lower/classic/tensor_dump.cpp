// DumpTensor, the asc_dump calls, LocalTensor::Print and LocalTensor::ToFile.
#include <fractile/classic/print.hpp>

#include <algorithm>
#include <fstream>
#include <optional>
#include <span>
#include <string>

#include <fmt/format.h>

#include "device/cores/vector_function.hpp"
#include "lower/classic/kernel_output.hpp"
#include "lower/classic/operands.hpp"
#include "lower/tensor/cell_reader.hpp"

namespace fractile::classic {
namespace {

using inspection::CellReader;

constexpr const char* kDumpNames[kDataTypeCount] = {
    "int4",        "int8",        "uint8",    "int16",   "uint16",        "int32",       "uint32",      "int64",
    "uint64",      "float16",     "bfloat16", "float32", "float8_e4m3fn", "float8_e5m2", "float8_e8m0", "hifloat8",
    "float4_e2m1", "float4_e1m2", "bool",     "float64", "complex32",     "complex64",   "bytes"};

// The shortest text that gives the element's value back.
std::string ExactTextOf(const detail::Cells& cells, int64_t index)
{
    const int64_t firstBit = cells.FirstBitOf(index);
    const uint64_t code = cells.BitsAt(firstBit);
    if (IsInteger(cells.type) || cells.type == DataType::Bool) {
        return detail::TextOfElement(cells.type, code).text;
    }
    const auto complex = [code](DataType part) {
        return fmt::format("{}{:+}i", Decode(part, code & ((uint64_t{1} << BitsOf(part)) - 1)),
                           Decode(part, code >> BitsOf(part)));
    };
    const std::span bytes(static_cast<const uint8_t*>(const_cast<const void*>(cells.data)) + firstBit / 8,
                          cells.bits / 8);
    switch (cells.type) {
    case DataType::Other: return fmt::format("{:02x}", fmt::join(bytes, ""));
    case DataType::Double: return fmt::to_string(BitCast<double>(code));
    case DataType::Complex32: return complex(DataType::Half);
    case DataType::Complex64: return complex(DataType::Float);
    default: return fmt::to_string(Decode(cells.type, code));
    }
}

// Looking at unwritten bytes is what a dump is for, so on the chip it is not announced as a scalar read.
const uint8_t* BytesToDump(const View& tensor, uint64_t bytes)
{
    const Space space = tensor.Where();
    void* place = PointerTo(tensor.address);
    if (space == Space::GM) {
        return device::Core::Current().AccessBy(check::ScalarPath::Dump, "DumpTensor", tensor.address.offset, bytes,
                                                ScalarUse::Read) == place
                   ? static_cast<uint8_t*>(place)
                   : nullptr;
    }
    const uint32_t size = CurrentArchitecture().BytesOf(space);
    if (tensor.address.offset + bytes > size) {
        Report(Severity::Error, FindingKind::Capacity,
               Say("DumpTensor: {} needs {} bytes, has {}", NameOf(space), tensor.address.offset + bytes, size));
        return nullptr;
    }
    return static_cast<uint8_t*>(place);
}

// The elements from `next` on, in brackets for each of `extents`.
template <class Describe>
std::string RowsText(const Describe& describe, std::span<const int64_t> extents, int64_t& next)
{
    if (extents.empty()) {
        return describe(next++);
    }
    std::string text = "[";
    for (int64_t index = 0; index < extents.front(); ++index) {
        text += index == 0 ? "" : extents.size() == 1 ? ", " : ",\n";
        text += RowsText(describe, extents.subspan(1), next);
    }
    return text + "]";
}

std::string HeadOfDump(const detail::Cells& cells, const char* place, uint32_t tag, int64_t count)
{
    const uint64_t address = cells.isOnHost ? 0 : AddressOf(InKernel() ? cells.space : Space::GM, cells.data).offset;
    return fmt::format("DumpTensor: desc={}, addr={}, data_type={}, position={}, dump_size={}\n", tag,
                       fmt::format(fmt::runtime(!cells.isOnHost && cells.space == Space::GM ? "{:#x}" : "{}"), address),
                       kDumpNames[static_cast<size_t>(cells.type)], place, count);
}

const char* PlaceOfDump(const detail::Cells& cells) { return cells.isOnHost ? "HOST" : NameOf(cells.space); }

// `taints` are those of a register's bytes, or null. A device drops a dump of more than 30 KiB, which is abridged here.
void EmitDump(const char* place, const detail::Cells& cells, uint32_t tag, uint32_t count, const detail::Axes& axes,
              const check::Taint* taints = nullptr)
{
    constexpr int64_t kLongestDumpBits = int64_t{30} * 1024 * 8;
    const CellReader reader(cells);
    if (!reader.IsInReach()) {
        return;
    }
    const int64_t shown = std::min<int64_t>(count, cells.axes.Size());
    const auto describe = [&](int64_t index) -> std::string {
        const bool isTainted =
            taints != nullptr && std::any_of(taints + index * cells.bits / 8,
                                             taints + DivideUp((index + 1) * cells.bits, 8), std::identity());
        if (index >= shown || isTainted) {
            return index >= shown ? "-" : "?";
        }
        return reader.StateOf(index) == CellReader::State::Sound ? ExactTextOf(cells, index)
                                                                 : reader.TextOf(index).text;
    };
    const std::span extents(axes.extents, axes.count);
    std::string text = HeadOfDump(cells, place, tag, count);
    if (count != axes.Size()) {
        text += fmt::format("shape is [{}], dumpSize is {}, {}.\n", fmt::join(extents, ", "), count,
                            count > axes.Size() ? "dumpSize is greater than shapeSize" : "data is not enough");
    }
    if (int64_t next = 0; axes.Size() <= kLongestDumpBits / cells.bits) {
        text += RowsText(describe, extents, next);
    } else {
        const auto put = [&](const char* part) { text += part; };
        const auto textOf = [&](int64_t index) { return detail::CellText::Of("%s", describe(index).c_str()); };
        detail::MatrixWriter(put, axes, textOf).Write();
    }
    Emit(text + "\n");
}

// Empty if there is no shape, or one with more elements than any memory has.
detail::Axes AxesOfShape(const AscendC::ShapeInfo* shape)
{
    detail::Axes axes;
    axes.count = shape != nullptr ? std::min(shape->shapeDim, AscendC::ShapeInfo::kMostAxes) : 0;
    double size = 1;
    for (size_t axis = 0; axis < axes.count; ++axis) {
        axes.extents[axis] = shape->shape[axis];
        size *= std::max(shape->shape[axis], 1U);
    }
    return size < 0x1p48 ? axes : detail::Axes{};
}

// Waits for all pipes. Null after a finding, and on a core that lacks the memory. Unwritten bytes may be looked at.
const char* SettledBytes(const char* call, const View& tensor, uint64_t count)
{
    const uint64_t end = tensor.address.offset + tensor.BytesOf(count + (tensor.oddNibble ? 1 : 0));
    if (!IsBound(call, "the tensor", tensor) || !ActsAs(OwnerOf(tensor.Where())) ||
        !InRange(call, "the end of the tensor, in bytes,", static_cast<int64_t>(end), 0,
                 CurrentArchitecture().BytesOf(tensor.Where()))) {
        return nullptr;
    }
    AwaitAllPipes(call);
    return static_cast<const char*>(PointerTo(tensor.address));
}

} // namespace

Space SpaceOfPointer(const void* pointer)
{
    for (size_t index = 0; index < kSpaceCount; ++index) {
        const auto space = static_cast<Space>(index);
        if (ActsAs(OwnerOf(space)) && AddressOf(space, pointer).offset < CurrentArchitecture().BytesOf(space)) {
            return space;
        }
    }
    return Space::GM;
}

void DumpRegister(const isa::Register& source, DataType type, uint32_t tag, uint32_t count)
{
    const View like = {.address = {Space::UB, 0}, .bits = type != DataType::Other ? BitsOf(type) : 8, .type = type};
    if (!IsSilenced() && InRange("asc_dump_reg", "dump_size", count, 0, 8 * sizeof source.bytes / like.bits)) {
        device::RegisterTaints taints;
        taints.fill(source.content == isa::Content::Written ? check::kWritten : check::kNeverWritten);
        const detail::Cells cells = {{1, {count}}, type, like.bits, source.bytes};
        EmitDump("REG", cells, tag, count, cells.axes,
                 source.content == isa::Content::Mixed ? source.taints : taints.data());
    }
}

void Dump(const View& tensor, uint32_t tag, uint32_t count, const AscendC::ShapeInfo* shape)
{
    const Space space = tensor.Where();
    if (IsSilenced() || (space != Space::GM && !ActsAs(OwnerOf(space))) ||
        !IsBound("DumpTensor", "the tensor", tensor)) {
        return;
    }
    if (!device::VectorFunction::IsAnyRunning()) { // a vector function already runs in the V pipe's order
        AwaitAllPipes("DumpTensor");
    }
    const uint8_t* bytes = BytesToDump(tensor, tensor.BytesOf(uint64_t{count} + (tensor.oddNibble ? 1 : 0)));
    if (bytes != nullptr) {
        detail::Cells cells = CellsOfView(tensor, nullptr);
        cells.axes = {1, {count}};
        DumpCells(cells, tag, count, shape);
    }
}

detail::Cells CellsOfView(const View& tensor, const AscendC::ShapeInfo* shape)
{
    const bool isBound = tensor.position != AscendC::TPosition::MAX;
    const isa::Address start = isBound ? tensor.address : isa::Address{};
    auto size = static_cast<int64_t>(tensor.size);
    if (size == 0 && isBound && start.space == Space::GM && InKernel()) {
        const std::optional<memory::Allocation> near = memory::AllocationNear(start.offset);
        const uint64_t bytes = near && near->Holds(start.offset, 1) ? near->start + near->bytes - start.offset : 0;
        size = static_cast<int64_t>(bytes * 8 / tensor.bits);
    }
    const detail::Axes noted = AxesOfShape(shape);
    const bool isShaped = noted.count != 0 && (size == 0 || noted.Size() <= size);
    return {isShaped ? noted : detail::Axes{1, {size}},
            tensor.type,
            tensor.bits,
            PointerTo(start),
            tensor.oddNibble,
            false,
            start.space};
}

void DumpCells(const detail::Cells& cells, uint32_t tag)
{
    if (IsSilenced()) {
        return;
    }
    if (const CellReader reader(cells); reader.IsInReach()) {
        Emit(HeadOfDump(cells, PlaceOfDump(cells), tag, cells.axes.Size()) + reader.Matrix() + "\n");
    }
}

void DumpCells(const detail::Cells& cells, uint32_t tag, uint32_t count, const AscendC::ShapeInfo* shape)
{
    const detail::Axes given = AxesOfShape(shape);
    const detail::Axes own = count >= cells.axes.Size() ? cells.axes : detail::Axes{1, {count}};
    if (!IsSilenced()) {
        EmitDump(PlaceOfDump(cells), cells, tag, count, given.count != 0 ? given : own);
    }
}

void PrintBlocks(const View& tensor, uint32_t count)
{
    const char* bytes = SettledBytes("LocalTensor::Print", tensor, count);
    const detail::Cells cells = {{1, {count}}, tensor.type, tensor.bits, bytes, tensor.oddNibble};
    const int64_t inBlock = std::max<int64_t>(ElementsPerLine(tensor.bits), 1);
    std::string text;
    for (int64_t index = 0; bytes != nullptr && index < count; ++index) {
        text += index % inBlock == 0 ? fmt::format("{:04}: ", index) : " ";
        text += ExactTextOf(cells, index);
        text += (index + 1) % inBlock == 0 || index + 1 == count ? "\n" : "";
    }
    Emit(text);
}

int32_t SaveTensor(const View& tensor, const char* path)
{
    const char* bytes = SettledBytes("LocalTensor::ToFile", tensor, tensor.size);
    if (bytes == nullptr) {
        return -1;
    }
    std::ofstream file(path, std::ios::binary);
    file.write(bytes, static_cast<std::streamsize>(tensor.BytesOf(tensor.size))).flush();
    return file ? 0 : -1;
}

} // namespace fractile::classic
