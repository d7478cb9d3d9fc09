// The C API's vector calls on UB, against plain loops. The arithmetic of each row has tests of its own: these are about
// which row a name stands for, and which argument goes where.
#define __NPU_ARCH__ 2201
#include <algorithm>
#include <cmath>
#include <numeric>

#include "lower/c_api/support.hpp"

namespace fractile::test {
namespace {

using enum KernelKind;
constexpr int kCount = 512;
constexpr uint64_t kA = 4096;
constexpr uint64_t kB = 8192;

// Three operands of small whole numbers, and what dst should become.
template <class Src, class Dst = Src>
struct Operands {
    Dice dice{7};
    std::vector<Dst> wanted = Plant(Space::UB, dice.Numbers<Dst>(kCount, 1, 9));
    std::vector<Src> x = Plant(Space::UB, dice.Numbers<Src>(kCount, -9, 9), kA);
    std::vector<Src> y = Plant(Space::UB, dice.Numbers<Src>(kCount, 1, 9), kB);
    Dst* dst = InUb<Dst>();
    Src* a = InUb<Src>(kA);
    Src* b = InUb<Src>(kB);

    void Check() const { CHECK(Contents<Dst>(Space::UB, kCount) == wanted); }
};

void OnCore(const Body& body) { RunCleanOn(2201, Vector, body); }

template <class Src, class Dst>
void CheckCounted(const char* name, void (*call)(Dst*, Src*, Src*, int), double (*formula)(double, double, double))
{
    INFO(name);
    OnCore([&] {
        Operands<Src, Dst> on;
        call(on.dst, on.a, on.b, 150);
        for (int at = 0; at < 150; ++at) {
            on.wanted[at] = static_cast<Dst>(formula(double(on.x[at]), double(on.y[at]), double(on.wanted[at])));
        }
        on.Check();
    });
}

#define COUNTED(Src, Dst, call, formula)                                                                               \
    CheckCounted<Src, Dst>(                                                                                            \
        #call, [](auto* d, [[maybe_unused]] auto* a, [[maybe_unused]] auto* b, int n) { call; },                       \
        []([[maybe_unused]] double x, [[maybe_unused]] double y, [[maybe_unused]] double old) -> double {              \
            return formula;                                                                                            \
        })

TEST_CASE("C API: each elementwise name computes its formula over a count")
{
    COUNTED(float, float, asc_abs(d, a, n), std::abs(x));
    COUNTED(float, float, asc_relu_sync(d, a, n), std::max(x, 0.0));
    COUNTED(half, half, asc_sqrt(d, b, n), std::sqrt(y));
    COUNTED(half, half, asc_exp(d, b, n), std::exp(y));
    COUNTED(half, half, asc_log(d, b, n), std::log(y));
    COUNTED(int16_t, int16_t, asc_not(d, a, n), ~int(x));
    COUNTED(int16_t, int16_t, asc_and(d, a, b, n), int(x) & int(y));
    COUNTED(int16_t, int16_t, asc_or(d, a, b, n), int(x) | int(y));
    COUNTED(int16_t, int16_t, asc_copy(d, a, n), x);
    COUNTED(int16_t, int16_t, asc_shiftleft(d, b, 2, n), y * 4);
    COUNTED(int16_t, int16_t, asc_shiftright(d, a, 1, n), std::floor(x / 2));
    COUNTED(int16_t, int16_t, asc_shiftright_round(d, a, 1, n), std::floor(x / 2 + 0.5));
    COUNTED(float, float, asc_add(d, a, b, n), x + y);
    COUNTED(float, float, asc_sub(d, a, b, n), x - y);
    COUNTED(float, float, asc_mul(d, a, b, n), x* y);
    COUNTED(float, float, asc_div(d, a, b, n), x / y);
    COUNTED(float, float, asc_max(d, a, b, n), std::max(x, y));
    COUNTED(float, float, asc_min(d, a, b, n), std::min(x, y));
    COUNTED(float, float, asc_add_scalar(d, a, 3, n), x + 3);
    COUNTED(float, float, asc_sub_scalar(d, a, 3, n), x - 3);
    COUNTED(half, half, asc_mul_scalar(d, a, 3.0F, n), x * 3);
    COUNTED(float, float, asc_max_scalar(d, a, 3, n), std::max(x, 3.0));
    COUNTED(float, float, asc_min_scalar(d, a, 3, n), std::min(x, 3.0));
    COUNTED(float, float, asc_leakyrelu(d, a, 0.5F, n), x > 0 ? x : x / 2);
    COUNTED(float, float, asc_duplicate(d, 7, n), 7);
    COUNTED(float, float, asc_add_relu(d, a, b, n), std::max(x + y, 0.0));
    COUNTED(float, float, asc_mul_add(d, a, b, n), x* old + y);
    COUNTED(float, float, asc_mul_add_relu(d, a, b, n), std::max(x * old + y, 0.0));
    COUNTED(half, float, asc_fma(d, a, b, n), x* y + old);
    COUNTED(half, float, asc_axpy(d, a, 3.0F, n), x * 3 + old);
    COUNTED(half, int8_t, asc_sub_relu(d, a, b, n), std::max(x - y, 0.0));
    COUNTED(half, int8_t, asc_mul_cast_half2int8(d, a, b, n), x * y);
    COUNTED(half, float, asc_half2float(d, a, n), x);
    COUNTED(int32_t, half, (asc_set_deq_scale(0.5F), asc_deq_int322half(d, a, n)), x / 2);
}

TEST_CASE("C API: a conversion's suffix is its rounding")
{
#define HALVES(suffix, formula)                                                                                        \
    COUNTED(float, int32_t, (asc_mul_scalar_sync(a, a, 0.5F, n), asc_float2int32_##suffix(d, a, n)), formula(x / 2))
    HALVES(rn, std::nearbyint);
    HALVES(rna, std::round);
    HALVES(rd, std::floor);
    HALVES(ru, std::ceil);
    HALVES(rz, std::trunc);
}

// The element that a lane of a repeat means, among elements of 32 bits.
int At(int repeat, int lane, int blockStride, int repeatStride)
{
    return (repeat * repeatStride + lane / 8 * blockStride) * 8 + lane % 8;
}

TEST_CASE("C API: repeats follow their strides, under the mask")
{
    constexpr uint64_t mask = 0xF0F1'0000'FFFF'8001;
    const auto check = [](void (*call)(Operands<float>&), float (*formula)(const Operands<float>&, int, int)) {
        OnCore([&] {
            Operands<float> on;
            asc_set_vector_mask(0, mask);
            call(on);
            asc_set_vector_mask(UINT64_MAX, UINT64_MAX);
            for (int at = 0; at < 128; ++at) {
                if ((mask >> at % 64 & 1) != 0) {
                    on.wanted[At(at / 64, at % 64, 2, 17)] =
                        formula(on, At(at / 64, at % 64, 3, 5), At(at / 64, at % 64, 0, 1));
                }
            }
            on.Check();
        });
    };
    check([](auto& on) { asc_sub(on.dst, on.a, on.b, 2, 2, 3, 0, 17, 5, 1); },
          [](auto& on, int i, int j) { return on.x[i] - on.y[j]; });
    check([](auto& on) { asc_abs(on.dst, on.a, 2, 2, 3, 17, 5); },
          [](auto& on, int i, int) { return std::abs(on.x[i]); });
    check([](auto& on) { asc_add_scalar(on.dst, on.a, 4, 2, 2, 3, 17, 5); },
          [](auto& on, int i, int) { return on.x[i] + 4; });
    check([](auto& on) { asc_duplicate(on.dst, 11, 2, 2, 17); }, [](auto&, int, int) { return 11.0F; });

    COUNTED(float, float,
            (asc_set_mask_count(), asc_set_vector_mask(0, n), asc_add(d, a, b, 1, 1, 1, 1, 8, 8, 8),
             asc_set_mask_norm(), asc_set_vector_mask(UINT64_MAX, UINT64_MAX)),
            x + y);
    COUNTED(float, float,
            (asc_set_ctrl(asc_set_nthbit(asc_get_ctrl(), 56)), asc_set_vector_mask(0, n), asc_abs(d, a, 1, 1, 1, 8, 8),
             asc_init()),
            std::abs(x));
}

TEST_CASE("C API: comparisons give bits, in UB or in the register that asc_select reads")
{
    OnCore([] {
        Operands<float> on;
        uint8_t* const bits = InUb(12288);
        asc_lt(bits, on.a, on.b, 2, 1, 1, 1, 8, 8, 8);
        asc_ge_scalar(bits + 32, on.a, 2, 2, 1, 1, 8, 8);
        asc_gt_sync(on.a, on.b, 1, 1, 1, 1, 8, 8, 8);
        asc_get_cmp_mask(bits + 64);
        asc_sync();
        for (int at = 0; at < 128; ++at) {
            CHECK((bits[at / 8] >> at % 8 & 1) == (on.x[at] < on.y[at]));
            CHECK((bits[32 + at / 8] >> at % 8 & 1) == (on.x[at] >= 2));
            CHECK((at >= 64 || (bits[64 + at / 8] >> at % 8 & 1) == (on.x[at] > on.y[at])));
            on.wanted[at] = on.x[at % 64] < on.y[at % 64] ? on.x[at] : on.y[at];
        }
        asc_set_cmp_mask(bits);
        asc_sync_pipe(PIPE_V);
        asc_select(on.dst, on.a, on.b, 128);
        on.Check();
    });
}

TEST_CASE("C API: int16_t is dequantised into either half of each block")
{
    OnCore([] {
        Operands<int16_t, int8_t> on;
        float scales[ASC_VDEQ_SIZE];
        int16_t offsets[ASC_VDEQ_SIZE];
        bool areSigned[ASC_VDEQ_SIZE];
        for (int lane = 0; lane < 16; ++lane) {
            scales[lane] = lane % 4;
            offsets[lane] = lane - 8;
            areSigned[lane] = true;
        }
        asc_set_deq_scale(2, -3, true);
        asc_deq_int162b8_l_sync(on.dst, on.a, 128);
        asc_set_deq_scale(InUb<uint64_t>(12288), scales, offsets, areSigned);
        asc_vdeq_int162b8_h(on.dst, on.b, 128);
        for (int at = 0; at < 128; ++at) {
            on.wanted[at / 16 * 32 + at % 16] = on.x[at] * 2 - 3;
            on.wanted[at / 16 * 32 + 16 + at % 16] = on.y[at] * (at % 4) + at % 16 - 8;
        }
        on.Check();
    });
}

TEST_CASE("C API: reductions by pair, block and repeat")
{
    OnCore([] {
        Operands<float> on;
        const float* x = on.x.data();
        asc_pair_reduce_sum(on.dst, on.a, 128);
        asc_datablock_reduce_min(on.dst + 64, on.a, 128);
        asc_repeat_reduce_sum(on.dst + 96, on.a, 2, 3, 1, 16);
        asc_repeat_reduce_max_index_value_sync(on.dst + 104, on.a, 128);
        for (int at = 0; at < 64; ++at) {
            on.wanted[at] = x[2 * at] + x[2 * at + 1];
            on.wanted[64 + at / 4] = *std::min_element(x + at / 4 * 8, x + at / 4 * 8 + 8);
        }
        for (int repeat = 0; repeat < 2; ++repeat) {
            on.wanted[96 + 3 * repeat] = std::accumulate(x + 128 * repeat, x + 128 * repeat + 64, 0.0F);
            const float* peak = std::max_element(x + 64 * repeat, x + 64 * repeat + 64);
            on.wanted[104 + 2 * repeat] = std::bit_cast<float>(static_cast<uint32_t>(peak - x) % 64);
            on.wanted[105 + 2 * repeat] = *peak;
        }
        on.Check();
        float value = 0;
        uint32_t index = 0;
        asc_get_reduce_max_cnt(value, index);
        CHECK((x + index == std::max_element(x, x + 128) && value == x[index]));
    });
}

TEST_CASE("C API: broadcasts, gathers and compactions")
{
    OnCore([] {
        Operands<uint32_t> on;
        std::vector<uint32_t> offsets(64);
        for (uint32_t at = 0; at < 64; ++at) {
            offsets[at] = (63 - at) * 32;
        }
        Plant(Space::UB, offsets, kB);
        Plant(Space::UB, std::vector<uint32_t>{0x8001, 0x2}, 12288);
        asc_brcb(on.dst, on.a, 2, 8, 1);
        asc_gather(on.dst + 128, on.a, on.b, 40);
        asc_gather_datablock(on.dst + 192, on.a, on.b, 8, 1, 1);
        asc_reduce(on.dst + 256, on.a, nullptr, 1, 1, 2, 8, 0);
        asc_reduce(on.dst + 256, on.a, on.b, 0);
        asc_squeeze(on.dst + 320, on.a, InUb<uint32_t>(12288), 1, 1, 1, 1, 8, 8, 8);
        asc_reduce_sync(on.dst + 328, on.a, InUb<uint32_t>(12288), 20);
        for (int at = 0; at < 64; ++at) {
            on.wanted[at / 8 * 16 + at % 8] = on.x[at / 8];
            on.wanted[128 + at % 40] = on.x[(63 - at % 40) * 8];
            on.wanted[192 + at] = on.x[(63 - at / 8) * 8 + at % 8];
            on.wanted[256 + at / 2] = on.x[at | 1];
        }
        on.wanted[320] = on.wanted[328] = on.x[0];
        on.wanted[321] = on.wanted[329] = on.x[15];
        on.wanted[322] = on.x[33];
        on.Check();
        CHECK(asc_get_rsvd_count() == 2);
    });
}

TEST_CASE("C API: both transposes of a square, and a sort of 64 scores, on both architectures")
{
    for (const uint32_t chip : kBothArchitectures) {
        RunCleanOn(chip, Vector, [] {
            Operands<int16_t> on;
            int16_t* blocks[32];
            for (int block = 0; block < 16; ++block) {
                blocks[block] = on.dst + 256 + 16 * block;
                blocks[16 + block] = on.b + 16 * block;
            }
            for (const ub_addr8_t which : {VA0, VA1, VA2, VA3}) {
                asc_set_va_reg(which, blocks + 8 * which);
            }
            asc_transpose(on.dst, on.a);
            asc_transto5hd_b16(VA0, VA2, 1, 0, 0);
            for (int at = 0; at < 256; ++at) {
                on.wanted[at] = on.x[at % 16 * 16 + at / 16];
                on.wanted[256 + at] = on.y[at % 16 * 16 + at / 16];
            }
            on.Check();

            std::vector<float> scores(64);
            std::vector<uint32_t> ranks(64);
            for (uint32_t at = 0; at < 64; ++at) {
                ranks[at] = at * 27 % 64;
                scores[at] = -static_cast<float>(ranks[at]);
            }
            Plant(Space::UB, scores, kA);
            Plant(Space::UB, ranks, kB);
            asc_bitsort_sync(InUb<float>(512), InUb<float>(kA), InUb<uint32_t>(kB), 2);
            float* lists[ASC_C_API_MRGSORT_ELEMENT_LEN] = {InUb<float>(512), InUb<float>(768)};
            asc_mrgsort4_sync(InUb<float>(), lists, 1, 32, 32, 0, 0, false, 3);
            for (uint32_t at = 0; at < 64; ++at) {
                CHECK((InUb<float>()[2 * at] == -static_cast<float>(at) && InUb<uint32_t>()[2 * at + 1] == at));
            }
        });
    }
}

TEST_CASE("C API: a vector call needs a barrier before it reads the result of another")
{
    const auto chain = [](const Body& between) {
        Operands<float> on;
        asc_add(on.dst, on.a, on.b, 64);
        asc_abs(on.dst + 64, on.a, 64);
        between();
        asc_sub(on.dst, on.dst, on.b, 64);
    };
    RequireFinding(
        2201, Vector, FindingKind::Race, "put asc_sync_pipe(PIPE_V) between them", [&] { chain([] {}); },
        Severity::Warning);
    OnCore([&] { chain([] { asc_sync_pipe(PIPE_V); }); });
    OnCore([&] { chain([] { asc_sync_notify(PIPE_V, PIPE_S, 0), asc_sync_wait(PIPE_V, PIPE_S, 0); }); });
}

TEST_CASE("C API: the findings of vector calls name the call and its own parameter")
{
    const auto mended = [](const char* part, void (*call)(Operands<int32_t>&, bool)) {
        RequireMended(2201, Vector, part, [&](bool fixed) {
            Operands<int32_t> on;
            call(on, fixed);
        });
    };
    mended("asc_add: repeat is 256; it must be in 0..255",
           [](auto& on, bool fixed) { asc_add(on.dst, on.a, on.b, fixed ? 2 : 256, 1, 1, 1, 8, 8, 8); });
    mended("asc_add: src1_repeat_stride is 256; it must be in 0..255",
           [](auto& on, bool fixed) { asc_add(on.dst, on.a, on.b, 2, 1, 1, 1, 8, 8, fixed ? 0 : 256); });
    mended("asc_shiftleft_sync: distance is 33; it must be in 0..32",
           [](auto& on, bool fixed) { asc_shiftleft_sync(on.dst, on.a, fixed ? 32 : 33, 8); });
    mended("asc_relu", [](auto& on, bool fixed) { asc_relu(on.a + (fixed ? 0 : 8), on.a, 1, 1, 1, 8, 8); });
    RequireRefusal(2201, Vector, "VA1 holds no addresses; call asc_set_va_reg first", [] {
        half* blocks[8] = {};
        asc_set_va_reg(VA0, blocks);
        asc_transto5hd_b16(VA0, VA2, 1, 0, 0);
    });
    RequireMended(2201, Vector, FindingKind::Race, "asc_get_rsvd_count", [](bool fixed) {
        Operands<uint32_t> on;
        asc_reduce(on.dst, on.a, on.b, 64);
        fixed ? asc_sync() : void();
        asc_get_rsvd_count();
    });
}

} // namespace
} // namespace fractile::test
