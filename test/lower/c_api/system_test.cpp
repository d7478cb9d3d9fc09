// The C API's synchronisation, system variables and scalar calls.
#include "lower/c_api/support.hpp"

namespace fractile::test {
namespace {

using enum KernelKind;

TEST_CASE("C API: each way to order two pipes mends a race")
{
    const Gm<uint8_t> gm(128);
    const auto around = [&](const Body& afterFetch) {
        asc_copy_gm2ub(InUb(), gm.Data(), 64);
        afterFetch();
        asc_copy_ub2gm(gm.Data() + 64, InUb(), 64);
    };
    const Body orders[] = {[] { asc_sync(); }, [] { asc_sync_vec(); }, [] { asc_sync_pipe(PIPE_ALL); },
                           [] { asc_sync_mte2(0); },
                           [] { asc_sync_notify(PIPE_MTE2, PIPE_MTE3, 1), asc_sync_wait(PIPE_MTE2, PIPE_MTE3, 1); }};
    for (const uint32_t chip : kBothArchitectures) {
        RequireFinding(chip, Vector, FindingKind::Race,
                       "put asc_sync_notify and asc_sync_wait(PIPE_MTE2, PIPE_MTE3, id)",
                       [&] { around([] { asc_sync_pipe(PIPE_MTE2), asc_sync_mte3(0); }); });
        for (const Body& order : orders) {
            RunCleanOn(chip, Vector, [&] { around(order); });
        }
    }
    RequireMended(3510, Vector, FindingKind::Race, "asc_copy_ub2gm", [&](bool blocks) {
        const ascMutexExecuteMode mode = blocks ? ASC_LOCK_BLOCK : ASC_LOCK_NON_BLOCK;
        asc_lock(PIPE_MTE2, 1);
        around([&] { asc_unlock(PIPE_MTE2, 1), asc_lock(PIPE_MTE3, 1, mode); });
        asc_unlock(PIPE_MTE3, 1, mode);
    });
}

TEST_CASE("C API: a flag's pipes and id are checked")
{
    RequireRefusal(3510, Vector, "asc_sync_notify: tpipe must be a single pipe",
                   [] { asc_sync_notify(PIPE_V, PIPE_ALL, 0); });
    RequireRefusal(3510, Vector, "asc_sync_pipe: the pipe cannot be PIPE_S", [] { asc_sync_pipe(PIPE_S); });
    RequireFinding(3510, Vector, FindingKind::Flag, "asc_sync_wait: the id is 8",
                   [] { asc_sync_wait(PIPE_V, PIPE_S, 8); });
    RequireFinding(2201, MixVectorOnly, FindingKind::Flag, "asc_sync_inter_arrive: the id is 16",
                   [] { asc_sync_inter_arrive(PIPE_MTE3, 16); });
    RequireFinding(3510, Vector, FindingKind::Flag, "asc_unlock: mutex 2 is not locked",
                   [] { asc_unlock(PIPE_V, 2, ASC_LOCK_NON_BLOCK); });
}

TEST_CASE("C API: advice on flags, mutexes, races and modes names its own calls")
{
    RequireFinding(3510, Vector, FindingKind::Flag, "add asc_sync_wait(PIPE_V, PIPE_S, 1)",
                   [] { asc_sync_notify(PIPE_V, PIPE_S, 1); });
    RequireFinding(3510, Vector, FindingKind::Deadlock, "for asc_sync_notify(PIPE_V, PIPE_S, 1)",
                   [] { asc_sync_wait(PIPE_V, PIPE_S, 1); });
    RequireFinding(3510, Vector, FindingKind::Flag, "put asc_lock(PIPE_V, 3) before it", [] { asc_unlock(PIPE_V, 3); });
    RunCleanOn(3510, Vector, [] { asc_lock(PIPE_V, 31), asc_unlock(PIPE_V, 31); });
    RequireFinding(
        3510, Vector, FindingKind::Parameter, "set both loop sizes to 1", [] { asc_set_gm2ub_loop_size(2, 1); },
        Severity::Warning);
    RequireFinding(
        3510, Cube, FindingKind::Parameter, "set both loop sizes to 1", [] { asc_set_gm2l1_loop_size(2, 1); },
        Severity::Warning);

    const ScopedOptions options;
    options->threads = 1; // the host's threads would race too
    const Gm<uint8_t> gm(32);
    const auto store = [&] {
        Plant(Space::UB, Bytes(32, static_cast<uint8_t>(AscendC::GetBlockIdx())));
        asc_copy_ub2gm(gm.Data(), InUb(), 32);
    };
    CHECK(RunOn(2201, Vector, store, 2).Has(FindingKind::Race, "order the blocks with asc_sync_inter_arrive"));
}

TEST_CASE("C API: all vector cores, or the two of a block, meet at a flag")
{
    for (const uint32_t chip : kBothArchitectures) {
        for (const bool all : {false, true}) {
            const Gm<int32_t> slots(4 * 8);
            std::vector<int32_t> seen(4);
            const auto body = [&] {
                if (ActsAs(CoreKind::Vector)) {
                    const int64_t core = asc_get_block_idx() * asc_get_sub_block_num() + asc_get_sub_block_id();
                    Plant(Space::UB, std::vector<int32_t>(8, static_cast<int32_t>(10 * asc_get_block_num() + core)));
                    asc_copy_ub2gm(slots.Data() + 8 * core, InUb(), 32);
                    all ? asc_sync_inter_arrive(PIPE_MTE3, 2) : asc_sync_subblock_arrive(PIPE_MTE3, 2);
                    all ? asc_sync_inter_wait(PIPE_MTE2, 2) : asc_sync_subblock_wait(PIPE_MTE2, 2);
                    asc_copy_gm2ub(InUb(32), slots.Data() + 8 * (core ^ (all ? 3 : 1)), 32);
                    seen[core] = Contents<int32_t>(Space::UB, 1, 32)[0];
                }
            };
            RunCleanOn(chip, MixTwoVectors, body, 2);
            CHECK(seen == (all ? std::vector{23, 22, 21, 20} : std::vector{21, 20, 23, 22}));
        }
    }
}

TEST_CASE("C API: stores to GM add, or keep the larger value, until the mode ends")
{
    const Gm<int16_t> gm(std::vector<int16_t>(48, 5));
    RunCleanOn(2201, Vector, [&] {
        Plant(Space::UB, std::vector<int16_t>(16, 3));
        asc_set_atomic_add_int16();
        asc_copy_ub2gm(gm.Data(), InUb(), 32);
        asc_set_atomic_max_int16();
        asc_copy_ub2gm(gm.Data() + 16, InUb(), 32);
        asc_set_atomic_none();
        asc_copy_ub2gm(gm.Data() + 32, InUb(), 32);
    });
    CHECK((gm[15] == 8 && gm[16] == 5 && gm[47] == 3));
}

TEST_CASE("C API: a scalar atomic returns the old value")
{
    const Gm<uint32_t> gm(std::vector<uint32_t>(14, 6));
    RunCleanOn(3510, Vector, [&] {
        uint32_t* at = gm.Data();
        const std::vector olds = {asc_atomic_add(at++, 3),    asc_atomic_sub(at++, 4),   asc_atomic_exch(at++, 1),
                                  asc_atomic_max(at++, 7),    asc_atomic_min(at++, 7),   asc_atomic_and(at++, 3),
                                  asc_atomic_or(at++, 3),     asc_atomic_xor(at++, 3),   asc_atomic_inc(at++, 6),
                                  asc_atomic_inc(at++, 7),    asc_atomic_dec(at++, 4),   asc_atomic_dec(at++, 6),
                                  asc_atomic_cas(at++, 6, 1), asc_atomic_cas(at++, 5, 1)};
        CHECK(olds == std::vector<uint32_t>(14, 6));
    });
    CHECK(gm.Values() == std::vector<uint32_t>{9, 2, 1, 7, 6, 2, 7, 5, 0, 7, 4, 5, 1, 6});
}

TEST_CASE("C API: bit counts and scalar conversions")
{
    CHECK((asc_ffs(0b1100) == 2 && asc_ffs(0) == -1 && asc_ffz(0b0111) == 3 && asc_ffz(UINT64_MAX) == -1));
    CHECK((asc_popc(0xF0) == 4 && asc_zero_bits_cnt(0xF0) == 60 && asc_clz(1) == 63 && asc_clz(0) == 64));
    CHECK((asc_sflbits(0x0F00000000000000) == 3 && asc_sflbits(-1) == -1 && asc_sflbits(-2) == 62));
    CHECK((asc_set_nthbit(0, -1) == uint64_t{1} << 63 && asc_clear_nthbit(7, 65) == 5));
    RunCleanOn(3510, Vector, [] {
        CHECK((asc_float2int32_rn(2.5F) == 2 && asc_float2int32_rna(-2.5F) == -3));
        CHECK((asc_float2int32_rd(-2.1F) == -3 && asc_float2int32_ru(2.1F) == 3));
    });
}

TEST_CASE("C API: the control register is the C++ API's, and scalar code can follow an address in UB")
{
    RunCleanOn(3510, Vector, [] {
        const int64_t before = asc_get_ctrl();
        asc_set_ctrl(asc_set_nthbit(before, 48));
        CHECK(AscendC::GetCtrlSpr<48, 48>() == 1);
        asc_set_ctrl(before);
        *reinterpret_cast<int32_t*>(asc_get_phy_buf_addr(64)) = 9;
        CHECK(Contents<int32_t>(Space::UB, 1, 64)[0] == 9);
    });
    RequireRefusal(3510, Vector, "asc_get_status: ", [] { asc_get_status(); });
}

} // namespace
} // namespace fractile::test
