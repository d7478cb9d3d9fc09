// Whole products through the C API, against plain loops; and what its cube calls refuse.
#include "lower/c_api/support.hpp"

namespace fractile::test {
namespace {

using enum KernelKind;
constexpr int kM = 20;
constexpr int kK = 32;
constexpr int kN = 32;

// A is kM x kK and B is kK x kN, both row-major.
struct Problem {
    Dice dice{5};
    Gm<half> a{dice.Numbers<half>(kM * kK, -4, 4)};
    Gm<half> b{dice.Numbers<half>(kK * kN, -4, 4)};
    Gm<half> bias{dice.Numbers<half>(kN, -9, 9)};

    float Sum(int row, int column) const
    {
        float sum = 0;
        for (int k = 0; k < kK; ++k) {
            sum += static_cast<float>(a[row * kK + k]) * static_cast<float>(b[k * kN + column]);
        }
        return sum;
    }

    // Leaves A x B in L0C, in strips of 32 rows.
    void Multiply(uint32_t chip, bool withBias = false) const
    {
        half* const l1 = In<half>(Space::L1);
        half* const left = In<half>(Space::L0A);
        half* const right = In<half>(Space::L0B);
        asc_init();
        if (chip == 2201) {
            asc_copy_gm2l1_nd2nz<2201>(l1, a.Data(), 1, kM, kK, 0, kK, 32, 1, 0);
            asc_copy_gm2l1_nd2nz<2201>(l1 + 1024, b.Data(), 1, kK, kN, 0, kN, 32, 1, 0);
            asc_copy_gm2l1_sync<2201>(l1 + 2048, bias.Data(), kN * sizeof(half));
            for (int half = 0; half < 2; ++half) {
                asc_copy_l12l0a<2201>(left + half * 512, l1, half, 2, 2, 0);
                asc_copy_l12l0b_trans<2201>(right + half * 512, l1 + 1024, half, 2, 2, 0, false, 0);
            }
        } else {
            asc_set_gm2l1_nz_para(uint64_t{32} << 32 | 1 << 16 | 1);
            asc_copy_gm2l1_nd2nz(l1, a.Data(), kK * sizeof(half), 0, kM, kK, 0, false);
            asc_copy_gm2l1_dn2nz(l1 + 1024, b.Data(), kN * sizeof(half), 0, kN, kK, 0, false);
            asc_copy_gm2l1_sync(l1 + 2048, bias.Data(), 1, 2, 0, 0, 0);
            asc_copy_l12l0a(left, l1, 0, 0, 2, 2, 2, 2);
            asc_copy_l12l0b(right, l1 + 1024, 0, 0, 2, 2, 2, 2);
        }
        asc_copy_l12bt(0, l1 + 2048, 1, 1, chip == 2201 ? 1 : 2, 0, 0);
        asc_sync_notify(PIPE_MTE1, PIPE_M, EVENT_ID0);
        asc_sync_wait(PIPE_MTE1, PIPE_M, EVENT_ID0);
        asc_mmad_sync(In<float>(Space::L0C), left, right, kM, kK, kN, 0, false, withBias, !withBias);
    }
};

struct Out {
    int64_t stride = kN;
    int64_t mode = NoQuant;
    int64_t relu = 0;
    bool toNd = true;
    bool toDn = false;
    int64_t clip = 0;
};

void CopyOut(uint32_t chip, c_api::Pointer dst, const Out& out = {})
{
    const float* sums = In<float>(Space::L0C);
    if (chip == 2201) {
        asc_set_l0c_copy_params<2201>(1, 1, 1);
        asc_copy_l0c2gm<2201>(dst, sums, kN, kM, out.stride, 32, 0, out.mode, out.relu, false, out.toNd);
    } else {
        asc_set_l0c2gm_nz2nd(1, 0, 0);
        asc_copy_l0c2gm(dst, sums, kN, kM, out.stride, 32, 0, out.clip, 0, out.mode, out.relu, false, out.toNd, NoConv,
                        0, false, 0, false, false, false, out.toDn);
    }
}

template <class Element>
void CheckAll(const Gm<Element>& c, const std::function<int(int, int)>& place,
              const std::function<float(int, int)>& value)
{
    int wrong = 0;
    for (int row = 0; row < kM; ++row) {
        for (int column = 0; column < kN; ++column) {
            wrong += static_cast<float>(c[place(row, column)]) != value(row, column) ? 1 : 0;
        }
    }
    CHECK(wrong == 0);
}

int RowMajor(int row, int column) { return row * kN + column; }

TEST_CASE("C API: a product with a bias leaves as ND, and with ReLU as NZ of half")
{
    const Problem problem;
    for (const uint32_t chip : kBothArchitectures) {
        const Gm<float> plain(kM * kN);
        const Gm<half> strips(kM * kN);
        RunCleanOn(chip, Cube, [&] {
            problem.Multiply(chip, true);
            CopyOut(chip, plain.Data());
            CopyOut(chip, strips.Data(), {chip == 2201 ? kM : kM * 16, F322F16, 1, false});
        });
        const auto biased = [&](int row, int column) { return problem.Sum(row, column) + float(problem.bias[column]); };
        CheckAll(plain, RowMajor, biased);
        CheckAll(
            strips, [](int row, int column) { return column / 16 * kM * 16 + row * 16 + column % 16; },
            [&](int row, int column) { return std::max(biased(row, column), 0.0F); });
    }
}

TEST_CASE("C API: the copy out takes its scale, its scales by column and its transposition from registers")
{
    const Problem problem;
    const Gm<float> doubled(kM * kN);
    const Gm<float> byColumn(kM * kN);
    const auto bitsOf = [](float scale) { return uint64_t{std::bit_cast<uint32_t>(scale)}; };
    std::vector<uint64_t> scales(kN);
    for (int column = 0; column < kN; ++column) {
        scales[column] = bitsOf(column + 1);
    }
    RunCleanOn(3510, Cube, [&] {
        problem.Multiply(3510);
        asc_set_l0c_copy_prequant(bitsOf(2));
        asc_set_l0c2gm_channel_para(uint64_t{1} << 48);
        CopyOut(3510, doubled.Data(), {.stride = kM, .mode = QF322F32_PRE, .toNd = false, .toDn = true});
        Plant(Space::L1, scales);
        asc_copy_l12fb_sync(In(Space::FixBuffer, 256), In(Space::L1), kN * sizeof(uint64_t));
        asc_set_l0c2gm_config(0, reinterpret_cast<uintptr_t>(In(Space::FixBuffer, 256)) / 128, false);
        CopyOut(3510, static_cast<void*>(byColumn.Data()), {.mode = VQF322F32_PRE});
    });
    CheckAll(
        doubled, [](int row, int column) { return column * kM + row; },
        [&](int row, int column) { return 2 * problem.Sum(row, column); });
    CheckAll(byColumn, RowMajor, [&](int row, int column) { return (column + 1) * problem.Sum(row, column); });
}

TEST_CASE("C API: a copy out of L0C gives each vector core half of the rows")
{
    const Problem problem;
    const Gm<float> c(kM * kN);
    RunCleanOn(3510, MixTwoVectors, [&] {
        if (ActsAs(CoreKind::Cube)) {
            problem.Multiply(3510);
            asc_set_l0c2gm_nz2nd(1, 0, 0);
            asc_copy_l0c2ub(InUb<float>(), In<float>(Space::L0C), kN, kM, kN, 32, 1, false, 0, 0, NoQuant, 0, false,
                            true, NoConv, 0, false, 0, false, false, false, false);
            asc_sync_block_arrive(PIPE_FIX, 1);
        } else {
            asc_sync_block_wait(PIPE_MTE3, 1);
            asc_copy_ub2gm(c.Data() + asc_get_sub_block_id() * kM / 2 * kN, InUb(), kM / 2 * kN * sizeof(float));
        }
    });
    CheckAll(c, RowMajor, [&](int row, int column) { return problem.Sum(row, column); });
}

TEST_CASE("C API: a sparse product takes the columns of A that its indices name")
{
    RunCleanOn(2201, Cube, [] {
        const auto a = Plant(Space::L0A, Dice(9).Numbers<int8_t>(1024, -99, 99));
        Plant(Space::L1, Bytes(1024, 1));
        Plant(Space::L1, Bytes(128, 0x99), 1024 + 128); // indices 1 and 2, so columns 1 and 3 of every four
        asc_copy_l12l0b_sparse_sync<2201>(In<int8_t>(Space::L0B), In<int8_t>(Space::L1), In<int8_t>(Space::L1, 1024), 1,
                                          1);
        asc_mmad_sparse_sync<2201>(In<int32_t>(Space::L0C), In<int8_t>(Space::L0A), In<int8_t>(Space::L0B), 16, 64, 16,
                                   0, false, true);
        std::vector<int32_t> wanted(256);
        for (size_t cell = 0; cell < 256; ++cell) {
            for (size_t p = 1; p < 64; p += 2) {
                wanted[cell] += a[Zz(cell / 16, p, 64, 32)];
            }
        }
        CHECK(Contents<int32_t>(Space::L0C, 256) == wanted);
    });
}

// The patches of a 4 x 4 image of 16 channels, for a filter of 1 x 2 and one column of padding on the right.
void LoadPatches(int64_t strideW = 1, bool ofRight = false)
{
    asc_l13d_fmatrix_config image;
    image.l1_height = image.l1_width = 4;
    image.padding_right_size = 1;
    asc_set_l13d_fmatrix(image);
    asc_set_l13d_padding(int16_t{0x7F});
    asc_copy_l12l0a(In<half>(Space::L0A), In<half>(Space::L1), 32, 16, 0, 0, strideW, 1, 2, 1, 1, 1, false, false,
                    false, ofRight, 16);
}

TEST_CASE("C API: a 3D load takes its image and its padding from registers")
{
    for (const uint32_t chip : kBothArchitectures) {
        RunCleanOn(chip, Cube, [] {
            const auto image = Plant(Space::L1, Dice(3).Numbers<int16_t>(256, 0, 99));
            LoadPatches();
            std::vector<int16_t> wanted(512);
            for (int at = 0; at < 512; ++at) {
                const int tap = at / 256;
                const int pixel = at % 256 / 16;
                wanted[at] = pixel % 4 + tap == 4 ? 0x7F : image[(pixel + tap) * 16 + at % 16];
            }
            CHECK(Contents<int16_t>(Space::L0A, 512) == wanted);
        });
    }
}

TEST_CASE("C API: the findings of cube calls name the call and its own parameter")
{
    const Problem problem;
    const Gm<float> c(kM * kN);
    const auto copyOut = [&](const char* part, const Out& out) {
        RequireRefusal(3510, Cube, part, [&] { problem.Multiply(3510), CopyOut(3510, c.Data(), out); });
    };
    copyOut("asc_copy_l0c2gm: quant_pre is F322F16, but from float to float", {.mode = F322F16});
    copyOut("asc_copy_l0c2gm: relu_pre, of which only 0 and 1 are supported, is 2", {.relu = 2});
    copyOut("asc_copy_l0c2gm: clip_relu_pre is 1", {.clip = 1});
    copyOut("call asc_set_l0c_copy_prequant first", {.mode = QF322F32_PRE});
    copyOut("call asc_set_l0c2gm_channel_para first", {.toNd = false, .toDn = true});

    const auto left = [] { return In<half>(Space::L0A); };
    RequireMended(3510, Cube, "call asc_set_gm2l1_nz_para first", [&](bool fixed) {
        fixed ? asc_set_gm2l1_nz_para(uint64_t{32} << 32 | 1 << 16 | 1) : void();
        asc_copy_gm2l1_nd2nz(In<half>(Space::L1), problem.a.Data(), 64, 0, kM, kK, 0, false);
    });
    RequireMended(3510, Cube, "asc_copy_l12l0a: m_step is 256; it must be in 0..255",
                  [&](bool fixed) { asc_copy_l12l0a(left(), In<half>(Space::L1), 0, 0, fixed ? 1 : 256, 1, 1, 1); });
    RequireMended(3510, Cube, "asc_copy_l12l0b_transpose: m_step, in a transpose, is 1", [](bool fixed) {
        asc_copy_l12l0b_transpose(In<int8_t>(Space::L0B), In<int8_t>(Space::L1), 0, 0, fixed ? 2 : 1, 1, 2, 2);
    });
    RequireMended(2201, Cube, "asc_mmad: n_dim is 4096; it must be in 0..4095", [&](bool fixed) {
        asc_mmad(In<float>(Space::L0C), left(), In<half>(Space::L0B), 16, fixed ? 16 : 4096, 16, 0, false, false, true);
    });
    RequireRefusal(2201, Cube, "asc_copy_l12l0a: stride_w is 64", [] { LoadPatches(64); });
    RequireRefusal(3510, Cube, "asc_copy_l12l0a: f_matrix_ctrl is 1", [] { LoadPatches(1, true); });
    RequireRefusal(2201, Cube, "call asc_set_l13d_fmatrix_b first", [] { LoadPatches(1, true); });
}

} // namespace
} // namespace fractile::test
