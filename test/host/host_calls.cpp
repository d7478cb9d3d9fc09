// The host calls and the platform query.
#include <fractile/runtime/platform.hpp>

#include <algorithm>
#include <thread>

#include "support/instructions.hpp"

using namespace fractile;
using namespace fractile::test;

TEST_CASE("aclInit refuses a second call until aclFinalize")
{
    CHECK(aclInit(nullptr) == ACL_SUCCESS);
    CHECK(aclInit(nullptr) == ACL_ERROR_REPEAT_INITIALIZE);
    void* memory = nullptr;
    CHECK(aclrtMalloc(&memory, 8, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS);
    CHECK(aclFinalize() == ACL_SUCCESS);
    CHECK(aclrtFree(memory) == ACL_SUCCESS);
    CHECK(aclInit(nullptr) == ACL_SUCCESS);
    CHECK(aclFinalize() == ACL_SUCCESS);
}

TEST_CASE("new memory is zero, even where freed memory was not")
{
    for (const size_t bytes : {size_t{1}, size_t{5000}, size_t{3} << 20, size_t{3} << 20}) {
        const Gm<uint8_t> memory(bytes);
        CHECK(reinterpret_cast<uintptr_t>(memory.Data()) % 512 == 0);
        CHECK(memory.Values() == std::vector<uint8_t>(bytes, 0));
        CHECK(aclrtMemset(memory.Data(), bytes, 0x5A, bytes) == ACL_SUCCESS);
        CHECK(memory[bytes - 1] == 0x5A);
    }
}

TEST_CASE("a bad argument returns an error and says why")
{
    const FindingCapture capture;
    void* memory = &memory;
    CHECK(aclrtMalloc(&memory, SIZE_MAX - 1, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_ERROR_BAD_ALLOC);
    CHECK(memory == nullptr);
    CHECK(aclrtMalloc(&memory, 0, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtMalloc(nullptr, 8, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_ERROR_INVALID_PARAM);
    const int line = __LINE__ + 1;
    CHECK(aclrtSetDevice(8) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtSynchronizeStream(&memory) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtFree(&memory) == ACL_ERROR_INVALID_PARAM);
    REQUIRE(aclrtMallocHost(&memory, 8) == ACL_SUCCESS);
    CHECK(aclrtFree(memory) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtFreeHost(memory) == ACL_SUCCESS);
    CHECK(aclrtFreeHost(memory) == ACL_ERROR_INVALID_PARAM);
    CHECK(capture.Count(FindingKind::Parameter, Severity::Warning) == 8);
    CHECK(capture.Findings().at(3).text.find("got device 8") != std::string::npos);
    CHECK(capture.Findings().at(3).where.line == line);
}

TEST_CASE("a copy past an allocation moves nothing")
{
    const Gm<uint8_t> device(16);
    const std::vector<uint8_t> host(32, 7);
    const FindingCapture capture;
    CHECK(aclrtMemcpy(device.Data(), 32, host.data(), 32, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_ERROR_INVALID_PARAM);
    CHECK(capture.Count(FindingKind::Bounds) == 1);
    CHECK(aclrtMemcpy(device.Data(), 8, host.data(), 16, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_ERROR_INVALID_PARAM);
    CHECK(device[0] == 0);
    CHECK(aclrtMemcpy(device.Data(), 16, host.data(), 16, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_SUCCESS);
    CHECK(device[15] == 7);
}

TEST_CASE("events measure the time between their records")
{
    aclrtEvent start = nullptr;
    aclrtEvent end = nullptr;
    REQUIRE(aclrtCreateEvent(&start) == ACL_SUCCESS);
    REQUIRE(aclrtCreateEvent(&end) == ACL_SUCCESS);
    float milliseconds = -1;
    {
        const FindingCapture capture;
        CHECK(aclrtEventElapsedTime(&milliseconds, start, end) == ACL_ERROR_INVALID_PARAM);
    }
    CHECK(aclrtRecordEvent(start, nullptr) == ACL_SUCCESS);
    CHECK(aclrtRecordEvent(end, nullptr) == ACL_SUCCESS);
    CHECK(aclrtSynchronizeEvent(end) == ACL_SUCCESS);
    CHECK(aclrtEventElapsedTime(&milliseconds, start, end) == ACL_SUCCESS);
    CHECK(milliseconds >= 0);
    CHECK(aclrtDestroyEvent(start) == ACL_SUCCESS);
    CHECK(aclrtDestroyEvent(end) == ACL_SUCCESS);
    CHECK(aclFloat16ToFloat(0xC500) == -5.0F);
}

TEST_CASE("the platform query follows the architecture")
{
    using platform_ascendc::CoreMemType;
    const auto sizeOf = [](const platform_ascendc::PlatformAscendC* platform, CoreMemType memory) {
        uint64_t bytes = 0;
        platform->GetCoreMemSize(memory, bytes);
        return bytes / 1024;
    };
    const auto* current = platform_ascendc::PlatformAscendCManager::GetInstance();
    CHECK(current->GetCoreNumAic() == 32);
    CHECK(current->GetCoreNumAiv() == 64);
    CHECK(static_cast<int>(current->GetSocVersion()) == 4);
    CHECK(sizeOf(current, CoreMemType::L0_C) == 256);
    CHECK(sizeOf(current, CoreMemType::UB) == 248);
    CHECK(sizeOf(current, CoreMemType::L2) == 128 * 1024);
    const auto* older = platform_ascendc::PlatformAscendCManager::GetInstance("Ascend910B1");
    CHECK(older->GetCoreNumAic() == 24);
    CHECK(sizeOf(older, CoreMemType::L0_C) == 128);
    CHECK(sizeOf(older, CoreMemType::BT) == 1);
}

TEST_CASE("host threads launch side by side, each on its own stream")
{
    constexpr int launches = 200;
    const Gm<int32_t> counts(3);
    std::vector<std::string> findings(counts.Size());
    std::vector<std::thread> threads;
    threads.reserve(counts.Size());
    for (size_t index = 0; index < counts.Size(); ++index) {
        threads.emplace_back([&, index] {
            const FindingCapture capture;
            aclrtStream stream = nullptr;
            aclrtCreateStream(&stream);
            for (int launch = 0; launch < launches; ++launch) {
                Launch(KernelKind::MixTwoVectors, {2, nullptr, stream}, [count = &counts[index]] {
                    if (CurrentCore().kind == CoreKind::Cube && AscendC::GetBlockIdx() == 1) {
                        ++Element(InGm(count));
                    }
                });
            }
            aclrtDestroyStream(stream);
            findings[index] = capture.Text();
        });
    }
    std::ranges::for_each(threads, &std::thread::join);
    CHECK(counts.Values() == std::vector<int32_t>(3, launches));
    CHECK(findings == std::vector<std::string>(3));
}
