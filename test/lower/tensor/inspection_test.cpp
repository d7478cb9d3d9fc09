// Tensors as text and as NumPy's files, and conversions between the two APIs.
#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <numeric>
#include <sstream>

#include <unistd.h>

#include <fractile/tensor_api.hpp>

#include "support/classic.hpp"
#include "support/instructions.hpp"
#include "support/printed.hpp"
#include "support/text.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;
using namespace AscendC::Te;

template <class Element>
std::vector<Element> Counting(size_t count)
{
    std::vector<Element> values(count);
    for (size_t index = 0; index < count; ++index) {
        values[index] = static_cast<Element>(static_cast<float>(index));
    }
    return values;
}

template <class Element, class Where = Location::UB>
auto Rows(uint64_t byte, int rows, int columns)
{
    return MakeTensor(MakeMemPtr<Where, Element>(byte), MakeShape(rows, columns), MakeStride(columns, 1));
}

void OnVectorCore(const Body& body) { RunCleanOn(3510, KernelKind::Vector, body); }

TEST_CASE("a tensor over the host's memory prints in logical order, whatever its layout")
{
    std::vector<int> values = Counting<int>(64);
    CHECK(Shown(MakeTensor(values.data(), MakeShape(2, 3), MakeStride(1, 5))) ==
          "2 x 3 int32_t\n[[ 0,  5, 10],\n [ 1,  6, 11]]");
    CHECK(Shown(MakeTensor(values.data(), MakeShape(2, MakeShape(2, 2)), MakeStride(2, MakeStride(1, 4)))) ==
          "2 x 4 int32_t\n[[0, 1, 4, 5],\n [2, 3, 6, 7]]");
    CHECK(Shown(MakeTensor(values.data(), MakeShape(2, 1, 2), MakeStride(2, 2, 1))) ==
          "2 x 1 x 2 int32_t\n[[[0, 1]],\n\n [[2, 3]]]");
    CHECK(Shown(MakeTensor(values.data(),
                           Composition(Swizzle<1, 0, 1>{}, MakeLayout(MakeShape(2, 2), MakeStride(2, 1))))) ==
          "2 x 2 int32_t\n[[0, 1],\n [3, 2]]");
    CHECK(Shown(MakeTensor(values.data(), MakeShape(0, 2), MakeStride(2, 1))) == "0 x 2 int32_t\n[]");
    CHECK(Shown(MakeIdentityTensor(MakeShape(2, 2))) == "2 x 2 coordinate\n[[(0,0), (0,1)],\n [(1,0), (1,1)]]");
}

TEST_CASE("numbers are shown by value, with the stream's precision")
{
    uint8_t nibbles[] = {0x2F, 0x07};
    CHECK(Shown(MakeTensor(reinterpret_cast<int4b_t*>(nibbles), MakeShape(3))) == "3 x int4b_t\n[-1,  2,  7]");
    float reals[] = {1.0F / 3, -INFINITY, -NAN};
    std::ostringstream stream;
    stream << std::setprecision(2) << MakeTensor(&reals[0], MakeShape(3));
    CHECK(stream.str() == "3 x float\n[0.33, -inf,  nan]");

    float large[] = {1234.5F, 1e30F};
    stream.str("");
    stream << std::fixed << MakeTensor(&large[0], MakeShape(2)) << std::scientific
           << MakeTensor(&large[0], MakeShape(1));
    CHECK(stream.str() == "2 x float\n[ 1234.50, 1.00e+30]1 x float\n[1.23e+03]");
    std::array<uint32_t, 3> wide = {1, 0, 2};
    CHECK(Shown(MakeTensor(&wide, MakeShape(1))) == "1 x another type\n[0x1...]");
}

TEST_CASE("of more than 256 elements only the edges are shown")
{
    std::vector<int> values = Counting<int>(1000);
    CHECK(Shown(MakeTensor(values.data(), MakeShape(257))) ==
          "257 x int32_t\n[  0,   1,   2,   3, ..., 253, 254, 255, 256]");
    CHECK(Shown(MakeTensor(values.data(), MakeShape(500, 1), MakeStride(2, 1))) ==
          "500 x 1 int32_t\n[[  0],\n [  2],\n [  4],\n [  6],\n ...,\n [992],\n [994],\n [996],\n [998]]");
    const std::string whole = Shown(MakeTensor(values.data(), MakeShape(256)));
    CHECK((whole.find("...") == whole.npos && std::ranges::count(whole, '\n') == 16));
}

TEST_CASE("fractals print as the matrix that they hold, without the padding of a logical shape")
{
    RunCleanOn(3510, KernelKind::Cube, [] {
        std::vector<half> stored(2 * 16 * 16);
        for (size_t cell = 0; cell < size_t{2} * 17; ++cell) {
            stored[Nz(cell / 17, cell % 17, 2, 16)] = static_cast<float>(cell);
        }
        Plant(Space::L1, stored, 512);
        const auto tile = MakeFrameTensor<NZLayoutPtn, half>(MakeMemPtr<Location::L1, half>(512), 2, 17);
        const std::string dense = Shown(MakeTensor(Counting<half>(34).data(), MakeShape(2, 17), MakeStride(17, 1)));
        CHECK(Shown(tile) == "2 x 17 half at L1+512" + dense.substr(dense.find('\n')));
        CHECK(Shown(tile.Tensor()).starts_with("16 x 32 half at L1+512\n"));
        CHECK(Shown(Rows<float>(0, 1, 2)) == "1 x 2 float at UB+0, which only a vector core can see");
    });
}

TEST_CASE("what is unwritten, or comes from that, is a question mark, and what is outside its memory a dash")
{
    OnVectorCore([] {
        Plant(Space::UB, std::vector<float>{1, 2, 3});
        AddFloats(64, 0, 0, 4);
        CHECK(Shown(Rows<float>(0, 2, 2)) == "2 x 2 float at UB+0\n[[1, 2],\n [3, ?]]");
        CHECK(Shown(LocalTensor<float>(TPosition::VECIN, 64, 5)) == "5 x float at UB+64\n[2, 4, 6, ?, ?]");
        static_cast<half*>(PointerTo({Space::UB, 1024}))[1] = 7;
        CHECK(Shown(Rows<half>(1024, 1, 2)).ends_with("[[?, 7]]"));
        CHECK(Shown(Rows<float>(CurrentCore().architecture->BytesOf(Space::UB) - 4, 1, 2)).ends_with("[[?, -]]"));
        CHECK(Shown(LocalTensor<float>()) == "0 x float with no memory\n[]");
    });
}

TEST_CASE("a tensor in GM prints in a kernel and on the host")
{
    const Gm<int16_t> memory(3);
    REQUIRE(aclrtMemcpy(memory.Data(), 6, Counting<int16_t>(3).data(), 6, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_SUCCESS);
    const auto address = reinterpret_cast<uint64_t>(memory.Data());
    CHECK(Shown(Rows<int16_t, Location::GM>(address, 1, 3)) == "1 x 3 int16_t in GM\n[[0, 1, 2]]");
    CHECK(Shown(Rows<float>(32, 1, 3)) == "1 x 3 float at UB+32, which only a vector core can see");
    OnVectorCore([&] {
        CHECK(Shown(Rows<int16_t, Location::GM>(address, 2, 2)) == "2 x 2 int16_t in GM\n[[0, 1],\n [2, -]]");
        GlobalTensor<int16_t> classic = Bound<int16_t>(memory);
        CHECK(Shown(classic) == "3 x int16_t in GM\n[0, 1, 2]");
        const uint32_t shape[] = {3, 1};
        classic.SetShapeInfo(ShapeInfo(2, shape));
        CHECK(Shown(classic) == "3 x 1 int16_t in GM\n[[0],\n [1],\n [2]]");
    });
}

TEST_CASE("unwritten GM is shown as such, and looking at it is no finding")
{
    const Gm<float> memory(3);
    const Body body = [&] {
        Bound<float>(memory).SetValue(1, 0);
        CHECK(Shown(Bound<float>(memory)) == "3 x float in GM\n[?, 0, ?]");
    };
    detail::StageOn(3510, KernelKind::Vector, body, {.showsStores = true});
    CHECK(SubmitAndWait(1).text == "");
    CHECK(Shown(MakeTensor(MakeMemPtr(memory.Data()), MakeShape(4))) == "4 x float in GM\n[?, 0, ?, -]");
}

TEST_CASE("a print waits for another core's signal, but not for its own core's later code")
{
    const Outcome waited = RunOn(3510, KernelKind::MixOneVector, [] {
        if (ActsAs(CoreKind::Vector)) {
            CrossCoreWaitFlag<2, PIPE_V>(1);
            CHECK(Shown(Rows<float>(0, 1, 2)) == "1 x 2 float at UB+0\n[[0, 0]]");
            return;
        }
        PrepareOperands();
        Multiply(0, 16, 16, 16);
        Order<HardEvent::M_FIX>();
        CopyOut(InUb(0), 0, 16, 16);
        CrossCoreSetFlag<2, PIPE_FIX>(1);
    });
    CHECK(waited.text == "");

    OnVectorCore([] {
        WaitFlag<HardEvent::MTE2_V>(0);
        Duplicate(At<float>(TPosition::VECIN), 5, 8);
        CHECK(Shown(Rows<float>(0, 1, 1)) == "1 x 1 float at UB+0, while a pipe still waits for a later signal\n[[?]]");
        SetFlag<HardEvent::MTE2_V>(0);
        CHECK(Shown(Rows<float>(0, 1, 1)) == "1 x 1 float at UB+0\n[[5]]");
    });
}

TEST_CASE("a print hides no race, and works in a vector function of a mixed kernel")
{
    const Gm<float> memory(Counting<float>(8));
    RequireFinding(3510, KernelKind::Vector, FindingKind::Race, "", [&] {
        Move(InUb(0), InGm(memory.Data()), 32);
        CHECK(Shown(Rows<float>(0, 1, 2)).ends_with("[[0, 1]]"));
        AddFloats(64, 0, 0, 8);
    });
    RunCleanInMix(3510, CoreKind::Vector, [] {
        registers::CallFunction("the function", [] { CHECK(Shown(Rows<float>(0, 1, 1)).ends_with("[[?]]")); });
    });
}

TEST_CASE("DumpTensor takes either API, with a count or without")
{
    const auto dumped = [](const Body& dump) {
        const Printed printed = OutputOf([&] {
            Plant(Space::UB, Counting<float>(3));
            dump();
        });
        CHECK(printed.outcome.text == "");
        CHECK(printed.text.starts_with("DumpTensor: desc=7, addr=0, data_type=float32, position=UB, dump_size="));
        return printed.text.substr(printed.text.find("size=") + 5);
    };
    const auto columns = [] {
        return MakeTensor(MakeMemPtr<Location::UB, float>(0), MakeShape(2, 2), MakeStride(1, 2));
    };
    CHECK(dumped([&] { DumpTensor(columns(), 7); }) == "4\n[[0, 2],\n [1, ?]]\n");
    CHECK(dumped([&] { DumpTensor(columns(), 7, 4); }) == "4\n[[0, 2],\n[1, ?]]\n");
    CHECK(dumped([&] { DumpTensor(WithLogicalShape(columns(), MakeShape(2, 2)), 7, 3); }) == "3\n[0, 2, 1]\n");
    CHECK(dumped([] { DumpTensor(LocalTensor<float>(TPosition::VECIN, 0, 2), 7); }) == "2\n[0, 1]\n");
    CHECK(dumped([] { DumpTensor(At<float>(TPosition::VECIN), 7, 4); }) == "4\n[0, 1, 2, ?]\n");
    CHECK(dumped([] { DumpTensor(At<float>(TPosition::VECIN), 7, 8000); }) == "8000\n[0, 1, 2, ?, ..., ?, ?, ?, ?]\n");
    CHECK(OutputOf([&] { DumpTensor(columns()); }, KernelKind::Cube).text == "");
    CHECK(OutputOf([] {
              Plant(Space::UB, std::vector<float>{1.5F, -2});
              DumpTensor(Rows<complex64>(0, 1, 1), 7, 1);
          }).text.ends_with("data_type=complex64, position=UB, dump_size=1\n[[1.5-2i]]\n"));
}

// The fields of its header, and its elements.
template <class Saved, class TensorType>
std::pair<std::string, std::vector<Saved>> SavedAndRead(const TensorType& tensor)
{
    const std::string path = std::filesystem::temp_directory_path() / ("tile-" + std::to_string(getpid()) + ".npy");
    CHECK(SaveNpy(tensor, path));
    const std::string file = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
    std::filesystem::remove(path);
    const size_t start = 10 + static_cast<uint8_t>(file.at(8));
    CHECK((file.starts_with(std::string("\x93NUMPY\1\0", 8)) && start % 64 == 0 && file.at(start - 1) == '\n'));
    std::vector<Saved> values((file.size() - start) / sizeof(Saved));
    std::memcpy(values.data(), &file[start], file.size() - start);
    return {file.substr(10, file.find('}') - 9), values};
}

TEST_CASE("SaveNpy writes the logical shape, in a type that NumPy has")
{
    OnVectorCore([] {
        Plant(Space::UB, Counting<bfloat16_t>(5));
        const auto [fields, values] =
            SavedAndRead<float>(MakeTensor(MakeMemPtr<Location::UB, bfloat16_t>(0), MakeShape(2, 3), MakeStride(1, 2)));
        CHECK(fields == "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3,)}");
        CHECK((values.size() == 6 && std::isnan(values.back())));
        CHECK(std::vector(values.begin(), values.end() - 1) == std::vector<float>{0, 2, 4, 1, 3});

        Plant(Space::UB, Bytes{0x2F, 0x07}, 64);
        CHECK(SavedAndRead<int8_t>(LocalTensor<int4b_t>(TPosition::VECIN, 64, 4)[1]) ==
              std::pair<std::string, std::vector<int8_t>>("{'descr': '<i1', 'fortran_order': False, 'shape': (3,)}",
                                                          {2, 7, 0}));
    });
    RequireRefusal(3510, KernelKind::Vector, "SaveNpy: cannot write 'no/such/folder.npy'",
                   [] { CHECK_FALSE(SaveNpy(Rows<float>(0, 1, 1), "no/such/folder.npy")); });
}

TEST_CASE("a tile becomes a classic tensor over the same bytes, and back")
{
    const Gm<float> memory(Counting<float>(64));
    OnVectorCore([&] {
        const auto tile = Rows<float>(256, 4, 16);
        const GlobalTensor<float> source = ToGlobalTensor(ToTensor(Bound<float>(memory), MakeShape(8, 8)));
        CHECK((source.GetPhyAddr() == memory.Data() && source.GetSize() == 64));
        DataCopy(ToLocalTensor(tile), source, 64);
        PipeBarrier<PIPE_ALL>();
        const LocalTensor<float> sum(TPosition::VECOUT, 0, 8);
        ReduceSum(sum, ToLocalTensor(tile), LocalTensor<float>(TPosition::VECCALC, 1024, 64), 64);
        PipeBarrier<PIPE_ALL>();
        CHECK(ToTensor(sum)[0] == 63 * 64 / 2);

        const LocalTensor<float> part = ToLocalTensor(tile.Slice(MakeCoord(1, 8), MakeShape(2, 8)));
        CHECK((part.GetPhyAddr() == 256 + 24 * 4 && part.GetSize() == 16 + 8));
        CHECK(ToTensor(part, MakeShape(2, 8), MakeStride(16, 1))[MakeCoord(1, 2)] == 2 * 16 + 8 + 2);
    });
    RunCleanOn(2201, KernelKind::Cube, [] {
        const LocalTensor<half> left = ToLocalTensor(Rows<half, Location::L0A>(512, 16, 16));
        CHECK((left.GetPosition() == static_cast<int>(TPosition::A2) && left.GetPhyAddr() == 512));
        CHECK(ToTensor<Location::L0A>(left).Data() == MakeMemPtr<Location::L0A, half>(512));
    });
}

TEST_CASE("the conversions refuse another memory, and a layout that is too large or goes back")
{
    RequireRefusal(3510, KernelKind::Vector, "ToLocalTensor: the layout has a negative stride", [] {
        ToLocalTensor(MakeTensor(MakeMemPtr<Location::UB, float>(256), MakeShape(2, 8), MakeStride(16, -1)));
    });
    RequireRefusal(3510, KernelKind::Vector, "ToTensor: the layout has a negative stride",
                   [] { ToTensor(LocalTensor<half>(TPosition::VECIN, 64, 16), MakeShape(2), MakeStride(-1)); });
    RequireRefusal(3510, KernelKind::Cube, "lies in L1, not in L0A; call ToTensor<Location::L1>",
                   [] { ToTensor<Location::L0A>(LocalTensor<half>(TPosition::A1, 0, 16)); });
    RequireRefusal(3510, KernelKind::Vector, "the layout spans 32 elements, and the tensor has 16",
                   [] { ToTensor(LocalTensor<half>(TPosition::VECIN, 0, 16), MakeShape(2, 16)); });
}

} // namespace
} // namespace fractile::test
