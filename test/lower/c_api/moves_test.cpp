// The C API's moves that keep the order of their bytes, against plain loops.
#include "lower/c_api/support.hpp"

namespace fractile::test {
namespace {

using enum KernelKind;
constexpr size_t kBytes = 2048;

// Fills both ends with noise, runs `copy`, and compares the whole destination with what `expect` makes of it.
void CheckMove(uint32_t architecture, Space to, Space from, const std::function<void(uint8_t*, uint8_t*)>& copy,
               const std::function<void(Bytes&, const Bytes&)>& expect)
{
    Dice dice(architecture);
    const Bytes source = dice.Noise(kBytes);
    Bytes wanted = dice.Noise(kBytes);
    const Gm<uint8_t> gm(from == Space::GM ? source : wanted);
    Bytes got;
    RunCleanOn(architecture, IssuerOf(to, from) == CoreKind::Vector ? Vector : Cube, [&] {
        const auto place = [&](Space space, const Bytes& bytes, uint64_t offset) {
            return space == Space::GM ? gm.Data() : (Plant(space, bytes, offset), In(space, offset));
        };
        const uint64_t srcOffset = to == from ? kBytes : 0;
        copy(place(to, wanted, 0), place(from, source, srcOffset));
        got = to == Space::GM ? Bytes() : Contents(to, kBytes);
    });
    expect(wanted, source);
    CHECK((to == Space::GM ? gm.Values() : got) == wanted);
}

auto Runs(size_t count, size_t bytes, size_t srcStep, size_t dstStep)
{
    return [=](Bytes& dst, const Bytes& src) { CopyRuns(dst, 0, dstStep, src, 0, srcStep, count, bytes); };
}

template <class Element>
Element* As(uint8_t* bytes)
{
    return reinterpret_cast<Element*>(bytes);
}

#define COPY(...) [](uint8_t* dst, uint8_t* src) { __VA_ARGS__; }

TEST_CASE("C API: a size counts bytes, on every path")
{
    const auto whole = Runs(1, 192, 0, 0);
    for (const uint32_t chip : kBothArchitectures) {
        CheckMove(chip, Space::UB, Space::GM, COPY(asc_copy_gm2ub_sync(dst, src, 192)), whole);
        CheckMove(chip, Space::GM, Space::UB, COPY(asc_copy_ub2gm(dst, src, 192)), whole);
        CheckMove(chip, Space::UB, Space::UB, COPY(asc_copy_ub2ub(dst, src, 192)), whole);
        CheckMove(chip, Space::GM, Space::UB, COPY(asc_copy_ub2gm_align(dst, src, 45)), Runs(1, 45, 0, 0));
        CheckMove(chip, Space::FixBuffer, Space::L1, COPY(asc_copy_l12fb(dst, src, 256)), Runs(1, 256, 0, 0));
        RequireMended(chip, Vector, "asc_copy_ub2ub: size is 40; it must be a multiple of 32", [](bool fixed) {
            Plant(Space::UB, Bytes(64));
            asc_copy_ub2ub(InUb(64), InUb(), fixed ? 64 : 40);
        });
    }
    CheckMove(2201, Space::L1, Space::GM, COPY(asc_copy_gm2l1<2201>(dst, src, 192)), whole);
}

TEST_CASE("C API: bursts have gaps of 32 bytes on 2201, and pitches in bytes between GM and UB on 3510")
{
    const auto gapped = Runs(3, 64, 96, 128);
    CheckMove(2201, Space::UB, Space::GM, COPY(asc_copy_gm2ub(dst, src, 3, 2, 1, 2)), gapped);
    CheckMove(2201, Space::GM, Space::UB, COPY(asc_copy_ub2gm(dst, src, 3, 2, 1, 2)), gapped);
    CheckMove(3510, Space::UB, Space::UB, COPY(asc_copy_ub2ub(dst, src, 3, 2, 1, 2)), gapped);
    CheckMove(2201, Space::L1, Space::GM, COPY(asc_copy_gm2l1<2201>(As<void>(dst), src, 3, 2, 1, 2)), gapped);
    CheckMove(2201, Space::GM, Space::L1, COPY(asc_copy_l12gm<2201>(dst, src, 3, 2, 1, 2)), gapped);
    CheckMove(2201, Space::L0C, Space::L1, COPY(asc_copy_l12l0c<2201>(As<float>(dst), As<float>(src), 3, 2, 1, 2)),
              gapped);
    CheckMove(3510, Space::L1, Space::GM, COPY(asc_copy_gm2l1(dst, src, 3, 2, 0, 3, 4)), gapped);
    CheckMove(3510, Space::UB, Space::GM, COPY(asc_copy_gm2ub(dst, src, 3, 64, 96, 128)), gapped);

    // On 3510 a store names its destination's pitch first.
    CheckMove(3510, Space::GM, Space::UB, COPY(asc_copy_ub2gm(dst, src, 3, 64, 128, 96)), gapped);
    CheckMove(3510, Space::GM, Space::UB,
              COPY(asc_copy_ub2gm_align(dst, src, 3, 20, asc_store_l2_cache_mode::NOTALLOC_CLEAN, 27, 64)),
              Runs(3, 20, 64, 27));
    CheckMove(2201, Space::GM, Space::UB, COPY(asc_copy_ub2gm_align<2201>(dst, src, 3, 20, 0, 0, 1, 7)),
              Runs(3, 20, 64, 27));
    CheckMove(3510, Space::FixBuffer, Space::L1, COPY(asc_copy_l12fb(dst, src, 2, 2, 1, 2)), Runs(2, 128, 160, 256));
    CheckMove(2201, Space::FixBuffer, Space::L1, COPY(asc_copy_l12fb(dst, src, 2, 1, 1, 1)), Runs(2, 128, 160, 256));
}

TEST_CASE("C API: pads hold the register's value, or the burst's first element")
{
    // Two bursts of 12 bytes, with one element of 4 bytes before each and the rest of 32 bytes after it.
    const auto padded = [](bool constant) {
        return [=](Bytes& dst, const Bytes& src) {
            for (size_t element = 0; element < 16; ++element) {
                Poke(dst, element / 8 * 16 + element % 8, 32, constant ? 7 : Peek(src, element / 8 * 5, 32));
            }
            CopyRuns(dst, 4, 64, src, 0, 20, 2, 12);
        };
    };
    CheckMove(2201, Space::UB, Space::GM,
              COPY(asc_set_copy_pad_val(7); asc_copy_gm2ub_align<2201>(As<int>(dst), As<int>(src), 2, 12, 1, 2, 8, 1)),
              padded(true));
    CheckMove(
        3510, Space::UB, Space::GM,
        COPY(asc_set_copy_pad_val(7); asc_copy_gm2ub_align(As<int>(dst), As<int>(src), 2, 12, 1, 2, true, 0, 20, 64)),
        padded(true));
    CheckMove(3510, Space::UB, Space::GM,
              COPY(asc_copy_gm2ub_align(As<int>(dst), As<int>(src), 2, 12, 1, 2, false, 0, 20, 64)), padded(false));
    CheckMove(
        3510, Space::L1, Space::GM,
        COPY(asc_set_gm2l1_pad(7); asc_copy_gm2l1_align(As<int>(dst), As<int>(src), 2, 12, 1, 2, true, 0, 20, 64)),
        padded(true));
}

TEST_CASE("C API: the pad modes widen short runs to blocks, or keep the start of each block")
{
    CheckMove(2201, Space::L1, Space::GM,
              COPY(asc_set_l13d_padding(uint16_t{0x0505}); asc_copy_gm2l1_pad4<2201>(dst, src, 3, 1, 0, 1)),
              [](Bytes& dst, const Bytes& src) {
                  CopyRuns(dst, 0, 64, Bytes(32, 5), 0, 0, 3, 32);
                  CopyRuns(dst, 0, 64, src, 0, 8, 3, 8);
              });
    CheckMove(3510, Space::L1, Space::GM, COPY(asc_copy_gm2l1(dst, src, 2, 3, 7, 4, 0)),
              [](Bytes& dst, const Bytes& src) {
                  CopyRuns(dst, 0, 8, src, 0, 32, 3, 8);
                  CopyRuns(dst, 24, 8, src, 128, 32, 3, 8);
              });
}

TEST_CASE("C API: two loops repeat a copy until their sizes are 1 again")
{
    const auto looped = [](Bytes& dst, const Bytes& src) {
        for (size_t outer = 0; outer < 2; ++outer) {
            for (size_t inner = 0; inner < 3; ++inner) {
                CopyRuns(dst, outer * 640 + inner * 160, 64, src, outer * 512 + inner * 96, 32, 2, 32);
            }
        }
        CopyRuns(dst, 1600, 0, src, 0, 0, 1, 32);
    };
#define LOOPED(path, copy, ...)                                                                                        \
    COPY(asc_set_##path##_loop_size(3, 2); asc_set_##path##_loop1_stride(96, 160);                                     \
         asc_set_##path##_loop2_stride(512, 640); copy(dst, src, 2, __VA_ARGS__); asc_set_##path##_loop_size(1, 1);    \
         copy(dst + 1600, src, 1, __VA_ARGS__))
    CheckMove(3510, Space::UB, Space::GM, LOOPED(gm2ub, asc_copy_gm2ub_align, 32, 0, 0, false, 0, 32, 64), looped);
    CheckMove(3510, Space::L1, Space::GM, LOOPED(gm2l1, asc_copy_gm2l1_align, 32, 0, 0, false, 0, 32, 64), looped);
    CheckMove(3510, Space::GM, Space::UB, LOOPED(ub2gm, asc_copy_ub2gm_align, 32, 0, 64, 32), looped);
#undef LOOPED
}

TEST_CASE("C API: the copy of five dimensions transposes and pads")
{
    CheckMove(
        3510, Space::UB, Space::GM,
        [](uint8_t* dst, uint8_t* src) {
            asc_ndim_pad_count_config pads;
            pads.loop1_rp_count = 2;
            asc_set_ndim_pad_count(pads);
            asc_set_ndim_pad_value(int16_t{9});
            asc_set_ndim_loop0_stride(1, 4);
            asc_set_ndim_loop1_stride(6, 1);
            asc_ndim_copy_gm2ub(As<int16_t>(dst), As<int16_t>(src), 5, 4, 1, 1, 1, 1, 0, true, 0);
        },
        [](Bytes& dst, const Bytes& src) {
            for (size_t row = 0; row < 6; ++row) {
                for (size_t column = 0; column < 6; ++column) {
                    Poke(dst, row * 6 + column, 16,
                         row >= 4 || column == 0 ? 9 : Peek(src, (column - 1) * 4 + row, 16));
                }
            }
        });
}

TEST_CASE("C API: a fill repeats the bits of its value")
{
    const auto filled = [](size_t block) {
        return [=](Bytes& dst, const Bytes&) {
            for (size_t word = 0; word < block / 2; ++word) {
                Poke(dst, word / (block / 4) * 3 * block / 4 + word % (block / 4), 32, 0x3C003C00);
            }
        };
    };
    static asc_fill_value_config config;
    config.repeat = 2;
    config.blk_num = 1;
    config.dst_gap = 2;
    CheckMove(3510, Space::L1, Space::GM, COPY((void)src; asc_fill_l1(As<float>(dst), half(1), config)), filled(32));
    CheckMove(2201, Space::L0B, Space::GM, COPY((void)src; asc_fill_l0b<2201>(As<half>(dst), 0x3C003C00U, config)),
              filled(512));
}

TEST_CASE("C API: UB and L1 exchange bursts, under cross-core flags")
{
    const Bytes source = Dice(1).Noise(256);
    Bytes got;
    RunCleanOn(3510, MixTwoVectors, [&] {
        if (ActsAs(CoreKind::Cube)) {
            asc_sync_intra_wait(PIPE_MTE1, 3);
            asc_copy_l12ub(InUb(512), In(Space::L1, 64), true, 2, 1, 1, 0);
            asc_sync_intra_arrive(PIPE_MTE1, 16 + 5);
        } else if (asc_get_sub_block_id() == 0) {
            Plant(Space::UB, source);
            asc_copy_ub2l1(reinterpret_cast<void*>(asc_get_phy_buf_addr(64)), InUb(), 256);
            asc_sync_intra_arrive(PIPE_MTE3, 3);
        } else {
            asc_sync_intra_wait(PIPE_S, 5);
            got = Contents(Space::UB, 64, 512);
        }
    });
    Bytes wanted(64);
    CopyRuns(wanted, 0, 32, source, 0, 64, 2, 32);
    CHECK(got == wanted);
}

TEST_CASE("C API: a move's findings name the call and its own parameter")
{
    const Gm<float> gm(1024);
    RequireMended(2201, Vector, "asc_copy_gm2ub: n_burst is 4096; it must be in 0..4095",
                  [&](bool fixed) { asc_copy_gm2ub(InUb(), gm.Data(), fixed ? 4 : 4096, 1, 0, 0); });
    RequireMended(3510, Vector, "asc_copy_gm2ub: src_stride is 65536; it must be in 0..65535",
                  [&](bool fixed) { asc_copy_gm2ub(InUb(), gm.Data(), 2, 32, fixed ? 64 : 65536, 32); });
    const auto fetch = [&](int left, int hint, int pitch) {
        asc_copy_gm2ub_align(InUb<float>(), gm.Data(), 2, 40, left, 0, false, hint, 64, pitch);
    };
    RequireMended(3510, Vector, "left_padding_num is 9; it must be in 0..8",
                  [&](bool fixed) { fetch(fixed ? 8 : 9, 0, 96); });
    RequireMended(3510, Vector, "l2_cache_mode is 3", [&](bool fixed) { fetch(0, fixed ? 4 : 3, 96); });
    RequireMended(3510, Vector, "dst_stride, unless it is the length of a burst, is 48",
                  [&](bool fixed) { fetch(0, 0, fixed ? 40 : 48); });
    RequireMended(3510, Vector, "asc_set_gm2ub_loop1_stride: loop1_dst_stride is 48; it must be a multiple of 32",
                  [&](bool fixed) { asc_set_gm2ub_loop1_stride(48, fixed ? 64 : 48); });
    RequireMended(3510, Cube, "asc_copy_gm2l1: len_burst, in a mode that pads, is 2",
                  [&](bool fixed) { asc_copy_gm2l1(In(Space::L1), gm.Data(), 1, fixed ? 1 : 2, 3, 0, 1); });
    RequireRefusal(3510, Cube, "asc_copy_gm2ub needs a vector core", [&] { asc_copy_gm2ub(InUb(), gm.Data(), 32); });
}

TEST_CASE("C API: bytes that a fetch leaves unspecified are an error once they are stored")
{
    const Gm<float> gm(1024);
    const auto store = [&](int bytes) {
        asc_sync();
        asc_copy_ub2gm_align(gm.Data() + 512, InUb<float>(), bytes);
    };
    RequireMended(3510, Vector, "call asc_set_copy_pad_val", [&](bool fixed) {
        asc_copy_gm2ub_align(InUb<float>(), gm.Data(), 1, 20, 0, 3, true, 0, 0, 0);
        store(fixed ? 20 : 32);
    });
    const auto pile = [&] { asc_copy_gm2ub_align(InUb<float>(), gm.Data(), 2, 64, 0, 0, false, 0, 64, 0); };
    RequireFinding(3510, Vector, FindingKind::Race, "either order", pile, Severity::Warning);
    CHECK(RunOn(3510, Vector, [&] { pile(), store(64); }).Has(FindingKind::Parameter, "dst_stride is 0"));
}

} // namespace
} // namespace fractile::test
