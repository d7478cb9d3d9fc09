// Masks, loads and stores against plain loops from the manual.
#include <bitset>

#include <fractile/c_api/registers.hpp>

#include "lower/vector/registers/fixture.hpp"

using namespace fractile;
using namespace fractile::test;
using namespace AscendC::Reg;

namespace {

using Bits = std::bitset<256>;
constexpr auto kUpdate = PostLiteral::POST_MODE_UPDATE;
constexpr uint32_t kMask = 2048; // random bits
constexpr uint32_t kIndices = 3072;

Bits BitsAt(const Bytes& ub, size_t offset)
{
    Bits bits;
    for (size_t bit = 0; bit < bits.size(); ++bit) {
        bits[bit] = (ub[offset + bit / 8] >> bit % 8 & 1) != 0;
    }
    return bits;
}

void PutBits(Bytes& ub, size_t offset, size_t count, const std::function<bool(size_t)>& bitAt)
{
    std::fill_n(&ub[offset], count / 8, 0);
    for (size_t bit = 0; bit < count; ++bit) {
        ub[offset + bit / 8] |= static_cast<int>(bitAt(bit)) << bit % 8;
    }
}

void Copy(Bytes& ub, size_t to, size_t from, size_t bytes) { std::copy_n(&ub[from], bytes, &ub[to]); }

MaskReg MaskAt(uint32_t offset)
{
    MaskReg mask;
    LoadAlign(mask, Ub(offset));
    return mask;
}

template <class Element = uint8_t>
RegTensor<Element> RegisterAt(uint32_t offset)
{
    RegTensor<Element> loaded;
    LoadAlign(loaded, Ub<Element>(offset));
    return loaded;
}

void Show(const isa::Register& shown, uint32_t offset = kOutput)
{
    asc_storealign(Ub(offset), vector_uint8_t(shown), asc_create_mask_b8(PAT_ALL));
}

// Indices are planted through raw pointers, as the scalar code of a vector function may.
template <class Index>
RegTensor<Index> IndicesOf(const std::function<uint32_t(uint32_t)>& indexOf)
{
    RegTensor<Index> indices;
    for (uint32_t lane = 0; lane < 256 / sizeof(Index); ++lane) {
        Ub<Index>(kUnwritten)[lane] = indexOf(lane);
    }
    LoadAlign(indices, Ub<Index>(kUnwritten));
    return indices;
}

} // namespace

TEST_CASE("every mode of an aligned load spreads its elements as the manual says")
{
    constexpr int kZero = -1;
    struct Mode {
        LoadDist dist;
        int bytes;
        uint32_t offset; // as little aligned as the mode allows
        int (*sourceOf)(int lane);
    };
    const Mode modes[] = {
        {LoadDist::DIST_NORM, 1, 32, [](int lane) { return lane; }},
        {LoadDist::DIST_BRC_B8, 1, 1, [](int) { return 0; }},
        {LoadDist::DIST_BRC_B16, 2, 2, [](int) { return 0; }},
        {LoadDist::DIST_BRC_B32, 4, 4, [](int) { return 0; }},
        {LoadDist::DIST_US_B8, 1, 32, [](int lane) { return lane / 2; }},
        {LoadDist::DIST_US_B16, 2, 32, [](int lane) { return lane / 2; }},
        {LoadDist::DIST_DS_B8, 1, 32, [](int lane) { return lane * 2; }},
        {LoadDist::DIST_DS_B16, 2, 32, [](int lane) { return lane * 2; }},
        {LoadDist::DIST_UNPACK_B8, 1, 32, [](int lane) { return lane % 2 == 0 ? lane / 2 : kZero; }},
        {LoadDist::DIST_UNPACK_B16, 2, 32, [](int lane) { return lane % 2 == 0 ? lane / 2 : kZero; }},
        {LoadDist::DIST_UNPACK_B32, 4, 32, [](int lane) { return lane % 2 == 0 ? lane / 2 : kZero; }},
        {LoadDist::DIST_UNPACK4_B8, 1, 32, [](int lane) { return lane % 4 == 0 ? lane / 4 : kZero; }},
        {LoadDist::DIST_BLK, 1, 32, [](int lane) { return lane % 32; }},
        {LoadDist::DIST_E2B_B16, 2, 16, [](int lane) { return lane / 16; }},
        {LoadDist::DIST_E2B_B32, 4, 32, [](int lane) { return lane / 8; }},
    };
    for (const Mode& mode : modes) {
        CAPTURE(static_cast<int>(mode.dist));
        const auto load = [&](uint32_t offset) {
            vector_uint8_t loaded;
            registers::Load("LoadAlign", loaded, Ub(offset), mode.dist);
            Show(loaded);
        };
        RequireEffect([&] { load(mode.offset); },
                      [&](Bytes& ub) {
                          for (int byte = 0; byte < 256; ++byte) {
                              const int source = mode.sourceOf(byte / mode.bytes);
                              ub[kOutput + byte] =
                                  source == kZero ? 0 : ub[mode.offset + source * mode.bytes + byte % mode.bytes];
                          }
                      });
        if (mode.offset > 1) {
            RequireFault(FindingKind::Alignment, "multiple of " + std::to_string(mode.offset),
                         [&](bool isFaulty) { load(isFaulty ? mode.offset / 2 : mode.offset); });
        }
    }
}

TEST_CASE("every mode of an aligned store keeps the low bytes of the lanes that its mask selects")
{
    struct Mode {
        StoreDist dist;
        size_t laneBytes, keptBytes;
    };
    const Mode modes[] = {{StoreDist::DIST_NORM_B8, 1, 1},  {StoreDist::DIST_NORM_B16, 2, 2},
                          {StoreDist::DIST_NORM_B32, 4, 4}, {StoreDist::DIST_NORM, 8, 8},
                          {StoreDist::DIST_PACK_B16, 2, 1}, {StoreDist::DIST_PACK_B32, 4, 2},
                          {StoreDist::DIST_PACK_B64, 8, 4}, {StoreDist::DIST_PACK4_B32, 4, 1}};
    for (const Mode& mode : modes) {
        for (const bool isWhole : {false, true}) {
            CAPTURE(static_cast<int>(mode.dist));
            RequireEffect(
                [&] {
                    registers::Store("StoreAlign", Ub(kOutput), RegisterAt(kInput).reg[0],
                                     isWhole ? CreateMask<uint8_t>() : MaskAt(kMask), mode.dist, 8);
                },
                [&](Bytes& ub) {
                    for (size_t lane = 0; lane < 256 / mode.laneBytes; ++lane) {
                        if (isWhole || BitsAt(ub, kMask)[lane * mode.laneBytes]) {
                            Copy(ub, kOutput + lane * mode.keptBytes, lane * mode.laneBytes, mode.keptBytes);
                        }
                    }
                });
        }
    }
    RequireEffect(
        [] {
            auto loaded = RegisterAt<half>(kInput);
            MaskReg none = CreateMask<half, MaskPattern::ALLF>();
            StoreAlign<half, StoreDist::DIST_FIRST_ELEMENT_B16>(Ub<half>(kOutput + 2), loaded, none);
        },
        [](Bytes& ub) { Copy(ub, kOutput + 2, kInput, 2); });
}

TEST_CASE("two registers take alternate elements, and the halves of wide ones")
{
    for (const size_t bytes : {1, 2, 4}) {
        RequireEffect(
            [&] {
                vector_uint8_t even;
                vector_uint8_t odd;
                registers::LoadPair("LoadAlign", even, odd, Ub(kInput), bytes);
                Show(even);
                registers::StorePair("StoreAlign", Ub(kOutput + 256), odd, even, bytes, nullptr);
            },
            [&](Bytes& ub) {
                for (size_t lane = 0; lane < 256 / bytes; ++lane) {
                    Copy(ub, kOutput + lane * bytes, 2 * lane * bytes, bytes);
                    Copy(ub, kOutput + 256 + 2 * lane * bytes, (2 * lane + 1) * bytes, bytes);
                    Copy(ub, kOutput + 256 + (2 * lane + 1) * bytes, 2 * lane * bytes, bytes);
                }
            });
    }
    RequireEffect(
        [] {
            RegTensor<int64_t, RegTraitNumTwo> wide;
            uint32_t count = 50;
            MaskReg mask = UpdateMask<int64_t, RegTraitNumTwo>(count);
            LoadAlign(wide, Ub<int64_t>(kInput));
            StoreAlign(Ub<int64_t>(kOutput), wide, mask);
            StoreAlign(Ub<float>(kOutput + 512), reinterpret_cast<RegTensor<float>&>(wide.reg[1]), mask);
        },
        [](Bytes& ub) {
            Copy(ub, kOutput, kInput, 400);
            for (size_t lane = 0; lane < 50; ++lane) {
                Copy(ub, kOutput + 512 + lane * 4, lane * 8 + 4, 4);
            }
        });
}

TEST_CASE("pointers advance, or take an offset, in every spelling")
{
    RequireEffect(
        [] {
            RegTensor<float> row;
            vector_half other;
            MaskReg all = CreateMask<uint8_t>();
            auto* from = Ub<float>(kInput);
            auto* to = Ub<half>(kOutput + 1024);
            for (uint16_t outer = 0; outer < 2; ++outer) {
                for (uint16_t inner = 0; inner < 2; ++inner) {
                    AscendC::MicroAPI::DataCopy<float, kUpdate>(row, from, 64);
                    DataCopy(Ub<float>(kOutput), row, CreateAddrReg<float>(outer, 64, inner, 128), all);
                    asc_loadalign(other, Ub<half>(kInput), 16 * (2 * outer + inner));
                    asc_storealign_postupdate(to, other, 128, all);
                }
            }
        },
        [](Bytes& ub) {
            for (size_t step = 0; step < 4; ++step) {
                Copy(ub, kOutput + step / 2 * 256 + step % 2 * 512, step * 256, 256);
                Copy(ub, kOutput + 1024 + step * 256, step * 32, 256);
            }
        });
}

TEST_CASE("a strided load takes whole blocks or zeros, and a strided store single lanes")
{
    RequireEffect(
        [] {
            constexpr auto kBlocks = DataCopyMode::DATA_BLOCK_COPY;
            RegTensor<half> row;
            uint32_t count = 33;
            MaskReg some = UpdateMask<half>(count);
            MaskReg random = MaskAt(kMask);
            auto* from = Ub<half>(kInput);
            LoadAlign<half, kBlocks, PostLiteral::POST_MODE_NORMAL>(row, from, 3, 2, some);
            Show(row.reg[0]);
            LoadAlign<half, kBlocks, kUpdate>(row, from, 0, 5, some);
            LoadAlign(row, from);
            StoreAlign<half, kBlocks>(Ub<half>(kOutput + 256), row, 2, random);
        },
        [](Bytes& ub) {
            for (size_t byte = 0; byte < 256; ++byte) {
                ub[kOutput + byte] = byte < 96 ? ub[64 + byte / 32 * 96 + byte % 32] : 0;
                if (BitsAt(ub, kMask)[byte / 2 * 2]) {
                    ub[kOutput + 256 + byte / 32 * 64 + byte % 32] = ub[160 + byte];
                }
            }
        });
}

TEST_CASE("unaligned moves copy any run of elements, and touch no neighbour")
{
    Dice dice(7);
    for (int trial = 0; trial < 40; ++trial) {
        const size_t from = 2 * dice(0, 40);
        const size_t to = kOutput + 2 * dice(0, 40);
        const size_t step = dice(1, trial % 2 == 0 ? 128 : 12);
        RequireEffect(
            [&] {
                RegTensor<half> row;
                UnalignRegForLoad loads;
                UnalignRegForStore stores;
                UnalignRegForStore addressed;
                AddrReg address;
                auto* source = Ub<half>(from);
                auto* target = Ub<half>(to);
                auto* fixed = Ub<half>(to + 1024);
                LoadUnAlignPre(loads, source);
                for (uint16_t round = 0; round < 3; ++round) {
                    address = CreateAddrReg<half>(round, step);
                    LoadUnAlign(row, loads, source, step);
                    StoreUnAlign(target, row, stores, step);
                    StoreUnAlign(fixed, row, addressed, address);
                }
                StoreUnAlignPost(target, stores, 0);
                StoreUnAlignPost(fixed, addressed, address);
                Load(row, Ub<half>(from));
                Store(Ub<half>(to + 2048), row, step);
            },
            [&](Bytes& ub) {
                Copy(ub, to, from, 6 * step);
                Copy(ub, to + 1024, from, 6 * step);
                Copy(ub, to + 2048, from, 2 * step);
            });
    }
}

TEST_CASE("gathers and scatters follow their indices in the selected lanes")
{
    const auto scramble = [](uint32_t lane) { return lane * 37 % 131; };
    RequireEffect(
        [&] {
            MaskReg random = MaskAt(kMask);
            auto narrow = IndicesOf<uint16_t>(scramble);
            auto wide = IndicesOf<uint32_t>(scramble);
            auto blocks = IndicesOf<uint32_t>([&](uint32_t lane) { return scramble(lane) % 50 * 32; });
            RegTensor<int16_t> widened;
            RegTensor<uint64_t, RegTraitNumTwo> pair;
            RegTensor<float> floats;
            Gather(widened, Ub<int8_t>(kInput), narrow, random);
            Show(widened.reg[0]);
            GatherB(floats, Ub<float>(kInput), blocks, random);
            Show(floats.reg[0], kOutput + 256);
            Gather(pair, Ub<uint64_t>(kInput), wide, random);
            Scatter(Ub<uint64_t>(kOutput + 512), pair, wide, random);
            auto bytes = RegisterAt(kInput);
            Scatter(Ub(kIndices), bytes, narrow, random);
        },
        [&](Bytes& ub) {
            const Bits random = BitsAt(ub, kMask);
            std::fill_n(&ub[kOutput], 512, 0);
            for (size_t lane = 0; lane < 128; ++lane) {
                const size_t index = scramble(lane);
                if (random[2 * lane]) {
                    ub[kOutput + 2 * lane] = ub[index];
                    ub[kIndices + index] = ub[2 * lane];
                }
                if (lane < 64 && random[4 * lane]) {
                    Copy(ub, kOutput + 512 + 8 * index, 8 * index, 8);
                    Copy(ub, kOutput + 256 + lane % 8 * 32, index % 50 * 32, lane < 8 ? 32 : 0);
                }
            }
        });
}

TEST_CASE("a new mask has the first bit of each lane that it selects")
{
    for (const size_t bytes : {1, 2, 4, 8}) {
        const size_t lanes = 256 / bytes;
        const std::tuple<MaskPattern, size_t, size_t> patterns[] = {
            {PAT_ALL, lanes, 1}, {PAT_VL1, 1, 1},       {PAT_VL2, 2, 1},       {PAT_VL3, 3, 1},    {PAT_VL4, 4, 1},
            {PAT_VL8, 8, 1},     {PAT_VL16, 16, 1},     {PAT_VL32, 32, 1},     {PAT_VL64, 64, 1},  {PAT_VL128, 128, 1},
            {PAT_M3, lanes, 3},  {PAT_H, lanes / 2, 1}, {PAT_Q, lanes / 4, 1}, {PAT_M4, lanes, 4}, {PAT_ALLF, 0, 1}};
        for (const auto& row : patterns) {
            RequireEffect(
                [&] { asc_storealign(Ub(kOutput), registers::PatternOfLanes("CreateMask", std::get<0>(row), bytes)); },
                [&](Bytes& ub) {
                    PutBits(ub, kOutput, 256, [&](size_t bit) {
                        return bit % (bytes * std::get<2>(row)) == 0 && bit / bytes < std::get<1>(row);
                    });
                });
        }
    }
    RequireEffect(
        [] {
            uint32_t left = 150;
            UnalignRegForStore stores;
            auto* target = Ub<float>(kOutput + 8);
            for (uint16_t step = 0; step < 4; ++step) {
                MaskReg mask = UpdateMask<float>(left);
                StoreUnAlign(target, mask, stores);
            }
            StoreUnAlignPost(target, stores, 0);
        },
        [](Bytes& ub) { PutBits(ub, kOutput + 8, 256, [](size_t lane) { return lane < 150; }); });
}

TEST_CASE("masks are combined, moved and resampled bit by bit")
{
    const Bits a = BitsAt(StartOfUb(), kMask);
    const Bits b = BitsAt(StartOfUb(), kMask + 32);
    const Bits m = BitsAt(StartOfUb(), kMask + 64);
    const auto both = [&](size_t bit) { return bit < 256 ? a[bit] : b[bit - 256]; };
    struct Operands {
        MaskReg dst, spare, a, b, m;
    };
    const std::pair<void (*)(Operands&), std::function<bool(size_t)>> cases[] = {
        {[](Operands& o) { Not(o.dst, o.a, o.m); }, [&](size_t i) { return !a[i] && m[i]; }},
        {[](Operands& o) { And(o.dst, o.a, o.b, o.m); }, [&](size_t i) { return a[i] && b[i] && m[i]; }},
        {[](Operands& o) { MaskOr(o.dst, o.a, o.b, o.m); }, [&](size_t i) { return (a[i] || b[i]) && m[i]; }},
        {[](Operands& o) { asc_xor(o.dst, o.a, o.b, o.m); }, [&](size_t i) { return a[i] != b[i] && m[i]; }},
        {[](Operands& o) { Select(o.dst, o.a, o.b, o.m); }, [&](size_t i) { return m[i] ? a[i] : b[i]; }},
        {[](Operands& o) { Move(o.dst, o.a, o.m); }, [&](size_t i) { return a[i] && m[i]; }},
        {[](Operands& o) { Move(o.dst, o.a); }, [&](size_t i) { return a[i]; }},
        {[](Operands& o) { Pack(o.dst, o.a); }, [&](size_t i) { return i < 128 && a[2 * i]; }},
        {[](Operands& o) { asc_pack_to_high(o.dst, o.a); }, [&](size_t i) { return i >= 128 && a[2 * i - 256]; }},
        {[](Operands& o) { UnPack<HighLowPart::HIGHEST>(o.dst, o.a); },
         [&](size_t i) { return i % 2 == 0 && a[128 + i / 2]; }},
        {[](Operands& o) { Interleave<float>(o.dst, o.spare, o.a, o.b); },
         [&](size_t i) { return (i / 4 % 2 == 0 ? a : b)[i / 8 * 4 + i % 4]; }},
        {[](Operands& o) { asc_intlv_b8(o.a, o.dst, o.a, o.b); },
         [&](size_t i) { return (i % 2 == 0 ? a : b)[128 + i / 2]; }},
        {[](Operands& o) { DeInterleave<half>(o.spare, o.dst, o.a, o.b); },
         [&](size_t i) { return both(i / 2 * 4 + 2 + i % 2); }},
        {[](Operands& o) { LoadAlign<uint8_t, MaskDist::DIST_US>(o.dst, Ub(kMask + 16)); },
         [&](size_t i) { return a[128 + i / 2]; }},
        {[](Operands& o) { asc_loadalign_downsample(o.dst, Ub<uint32_t>(kMask - 32), 32); },
         [&](size_t i) { return both(2 * i); }},
        {[](Operands& o) { asc_copy(o.dst, RegisterAt<uint32_t>(kMask), 5); }, [&](size_t i) { return b[64 + i / 4]; }},
    };
    for (const auto& row : cases) {
        CAPTURE(&row - cases);
        RequireEffect(
            [&] {
                Operands operands = {{}, {}, MaskAt(kMask), MaskAt(kMask + 32), MaskAt(kMask + 64)};
                row.first(operands);
                StoreAlign(Ub(kOutput), operands.dst);
                StoreAlign<uint8_t, MaskDist::DIST_PACK>(Ub(kOutput + 48), operands.dst);
            },
            [&](Bytes& ub) {
                PutBits(ub, kOutput, 256, row.second);
                PutBits(ub, kOutput + 48, 128, [&](size_t bit) { return row.second(2 * bit); });
            });
    }
}

TEST_CASE("a bad index is an error only in a selected lane")
{
    const auto gather = [](uint32_t lanes, RegTensor<uint32_t> indices) {
        RegTensor<float> gathered;
        MaskReg mask = UpdateMask<float>(lanes);
        Gather(gathered, Ub<float>(kInput), indices, mask);
        Show(gathered.reg[0]);
    };
    const auto scatter = [](uint32_t lanes, RegTensor<uint32_t> indices) {
        auto values = RegisterAt<float>(kInput);
        MaskReg mask = UpdateMask<float>(lanes);
        Scatter(Ub<float>(kOutput), values, indices, mask);
    };
    RequireFault(FindingKind::Capacity, "Gather reads UB bytes", [&](bool isFaulty) {
        gather(isFaulty ? 10 : 9, IndicesOf<uint32_t>([](uint32_t lane) { return lane < 9 ? lane : 1U << 30; }));
    });
    RequireFault(FindingKind::Uninitialised, "by Gather from a register",
                 [&](bool isFaulty) { gather(isFaulty ? 1 : 0, {}); });
    RequireFault(FindingKind::Uninitialised, "the index of lane 0",
                 [&](bool isFaulty) { scatter(isFaulty ? 1 : 0, {}); });
    RequireFault(FindingKind::Parameter, "one index in several lanes", [&](bool isFaulty) {
        scatter(isFaulty ? 10 : 9, IndicesOf<uint32_t>([](uint32_t lane) { return lane % 9; }));
    });
}

TEST_CASE("a gather may start at any element, with a warning, and follows unwritten and unfenced elements")
{
    const auto gather = [](uint32_t base, uint32_t lanes) {
        RegTensor<float> gathered;
        auto indices = IndicesOf<uint32_t>([](uint32_t lane) { return 2 * lane; });
        MaskReg mask = UpdateMask<float>(lanes);
        Gather(gathered, Ub<float>(base), indices, mask);
        Show(gathered.reg[0]);
    };
    Bytes after;
    const Outcome outcome = RunFunction([&] { gather(4, 64); }, &after);
    CHECK((outcome.findings.size() == 1 && outcome.Has(FindingKind::Alignment, "UB byte 4", Severity::Warning)));
    for (size_t byte = 0; byte < 256; ++byte) {
        REQUIRE(after[kOutput + byte] == StartOfUb()[4 + byte / 4 * 8 + byte % 4]);
    }
    CHECK(RunFunction([&] { gather(2, 64); }).Has(FindingKind::Alignment, "a multiple of 4 bytes"));
    RequireFault(FindingKind::Uninitialised, "by Gather from UB",
                 [&](bool isFaulty) { gather(kUnwritten + 256 - 32, isFaulty ? 5 : 4); });
    RequireFault(FindingKind::Race, "Gather reads UB while", [&](bool isFaulty) {
        Show(RegisterAt(kInput).reg[0], kIndices);
        gather(kIndices - 32, isFaulty ? 5 : 4);
    });
}

TEST_CASE("two masks that are interleaved need two destinations")
{
    RequireFault(FindingKind::Parameter, "both destinations", [](bool isFaulty) {
        MaskReg first = CreateMask<half>();
        MaskReg second = first;
        Interleave<half>(first, isFaulty ? first : second, first, second);
    });
}

TEST_CASE("a mask of 16-bit lanes picks the even bytes, and a left shift moves bits into the sign")
{
    RequireEffect(
        [] {
            RegTensor<int8_t> four, doubled, value;
            MaskReg every = CreateMask<int8_t>();
            MaskReg even = CreateMask<int16_t>();
            Duplicate<int8_t, MaskMergeMode::ZEROING>(four, 4, every);
            for (uint16_t index = 0; index < 4; ++index) {
                const uint16_t row = index / 2;
                const uint16_t step = index % 2;
                LoadAlign<int8_t, LoadDist::DIST_US_B8>(doubled, Ub<int8_t>(kInput),
                                                        CreateAddrReg<int8_t>(row, 256, step, 128));
                ShiftLeft(value, doubled, four, every);
                Select(value, value, doubled, even);
                ShiftRight(value, value, four, every);
                StoreAlign<int8_t, StoreDist::DIST_NORM_B8>(Ub<int8_t>(kOutput), value,
                                                            CreateAddrReg<int8_t>(row, 512, step, 256), every);
            }
        },
        [](Bytes& ub) {
            for (size_t index = 0; index < 1024; ++index) {
                const int nibble = ub[index / 2] >> index % 2 * 4 & 15;
                ub[kOutput + index] = nibble < 8 ? nibble : nibble - 16;
            }
        });
}

TEST_CASE("a stored first element is broadcast after a barrier")
{
    RequireFault(FindingKind::Race, "LoadAlign reads UB while StoreAlign", [](bool isFaulty) {
        auto first = RegisterAt<float>(kInput);
        RegTensor<float> spread;
        MaskReg one = CreateMask<float, MaskPattern::VL1>();
        StoreAlign<float, StoreDist::DIST_FIRST_ELEMENT_B32>(Ub<float>(kIndices + 4), first, one);
        isFaulty ? void() : LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
        LoadAlign<float, LoadDist::DIST_BRC_B32>(spread, Ub<float>(kIndices + 4));
        CHECK(std::memcmp(spread.reg[0].bytes + 252, StartOfUb().data(), sizeof(float)) == 0);
        Show(spread.reg[0]);
    });
}
