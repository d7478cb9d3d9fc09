// LocalTensor::Print and LocalTensor::ToFile.
#include <fractile/classic/tensors.hpp>

#include <cstdio>
#include <cstring>
#include <fstream>

#include <fmt/format.h>

#include <fractile/numeric/codec.hpp>

#include "lower/classic/operands.hpp"

namespace fractile::classic {
namespace {

// Null after a finding, and on a core that lacks the memory. Unwritten bytes may be looked at.
const char* SettledBytes(const char* call, const View& tensor, uint64_t count)
{
    const uint64_t end = tensor.address.offset + tensor.BytesOf(count + (tensor.oddNibble ? 1 : 0));
    if (!IsBound(call, "the tensor", tensor) || !ActsAs(OwnerOf(tensor.Where())) ||
        !InRange(call, "the end of the tensor, in bytes,", static_cast<int64_t>(end), 0,
                 CurrentArchitecture().BytesOf(tensor.Where()))) {
        return nullptr;
    }
    Issue(call, isa::Barrier{Pipe::S, true});
    return static_cast<const char*>(PointerTo(tensor.address));
}

std::string TextOfElement(const View& tensor, const char* bytes, uint64_t index)
{
    const uint64_t firstBit = index * tensor.bits + (tensor.oddNibble ? 4 : 0);
    uint64_t bits = 0;
    std::memcpy(&bits, bytes + firstBit / 8, std::min<size_t>(tensor.BytesOf(1), sizeof bits));
    bits = tensor.bits == 4 ? bits >> firstBit % 8 & 0xF : bits;
    return tensor.type == DataType::Other    ? fmt::format("{:#x}", bits)
           : tensor.type == DataType::UInt64 ? fmt::to_string(bits)
           : IsInteger(tensor.type)          ? fmt::to_string(DecodeInteger(tensor.type, bits))
                                             : fmt::to_string(Decode(tensor.type, bits));
}

} // namespace

void PrintBlocks(const View& tensor, uint32_t count)
{
    const char* bytes = SettledBytes("LocalTensor::Print", tensor, count);
    const uint64_t inBlock = std::max<uint64_t>(kLineBytes * 8 / tensor.bits, 1);
    std::string text;
    for (uint64_t index = 0; bytes != nullptr && index < count; ++index) {
        text += index % inBlock == 0 ? fmt::format("{:04}: ", index) : " ";
        text += TextOfElement(tensor, bytes, index);
        text += (index + 1) % inBlock == 0 || index + 1 == count ? "\n" : "";
    }
    std::fputs(text.c_str(), stdout);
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
