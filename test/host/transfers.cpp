// Copies and fills, with pageable and pinned host memory.
#include <fractile/runtime/acl/overloads.hpp>
#include <fractile/runtime/device.hpp>

#include <array>
#include <numeric>

#include "support/device.hpp"

namespace fractile::test {
namespace {

using Four = std::array<int32_t, 4>;

// A device with two streams, and four words each of GM and of pinned memory.
struct Bench {
    Bench()
    {
        aclrtCreateStream(&stream);
        aclrtCreateStream(&other);
        aclrtMallocHost(&pinned, sizeof(Four));
        *gm = {1, 2, 3, 4};
    }

    aclError Download(aclrtStream on) const
    {
        return aclrtMemcpyAsync(pinned, sizeof(Four), gm, sizeof(Four), ACL_MEMCPY_DEVICE_TO_HOST, on);
    }

    aclError Upload(aclrtStream on, aclrtMemcpyKind kind = ACL_MEMCPY_HOST_TO_DEVICE) const
    {
        return aclrtMemcpyAsync(gm, sizeof(Four), pinned, sizeof(Four), kind, on);
    }

    // All findings, as they would be printed.
    std::string Said() const
    {
        std::string text;
        for (const Finding& finding : device.Findings()) {
            text += ToText(finding);
        }
        return text;
    }

    Device device{3510};
    Device::Scope scope{device};
    Four* gm = device.Allocate<Four>(1);
    Four* pinned = nullptr;
    aclrtStream stream = nullptr;
    aclrtStream other = nullptr;
};

TEST_CASE_FIXTURE(Bench, "aclrtMemcpy ignores its kind, and the other copies hold to theirs")
{
    Four host = {};
    CHECK(aclrtMemcpy(&host, sizeof host, gm, sizeof host, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_SUCCESS);
    CHECK(host == Four{1, 2, 3, 4});
    host[0] = 9;
    CHECK(aclrtMemcpy(gm, sizeof host, &host, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST) == ACL_SUCCESS);
    CHECK(aclrtMemcpyAsync(gm, sizeof host, &host, sizeof host, ACL_MEMCPY_DEFAULT, stream) == ACL_SUCCESS);
    CHECK(*gm == host);
    CHECK(Said() == "");
    CHECK(aclrtMemcpyAsync(pinned, sizeof host, &host, sizeof host, ACL_MEMCPY_DEFAULT, stream) == 207000);
    CHECK(aclrtMemcpyAsync(&host, sizeof host, gm, sizeof host, ACL_MEMCPY_HOST_TO_DEVICE, stream) == 100000);
    CHECK(Said().find("its destination is not in GM") != std::string::npos);
}

TEST_CASE_FIXTURE(Bench, "a copy reaches pinned memory only when the host has waited for it, in any way")
{
    aclrtEvent event = nullptr;
    aclrtCreateEvent(&event);
    aclrtStreamStatus status = {};
    const std::function<void()> waits[] = {
        [&] { aclrtSynchronizeStream(stream); },
        [&] { aclrtSynchronizeDevice(); },
        [&] { aclrtStreamQuery(stream, &status); },
        [&] {
            aclrtLaunchHostFunc(
                stream, [](void* seen) { CHECK((*static_cast<Four*>(seen))[3] == 4); }, pinned);
        },
        [&] {
            aclrtRecordEvent(event, stream);
            aclrtStreamWaitEvent(other, event);
            aclrtSynchronizeStream(other);
        },
        [&] { aclrtDestroyStream(stream); },
    };
    for (const auto& wait : waits) {
        *pinned = {};
        CHECK(Download(stream) == ACL_SUCCESS);
        aclrtSynchronizeStream(other);
        CHECK(*pinned == Four{});
        wait();
        CHECK(*pinned == *gm);
    }
    CHECK(Said() == "");
}

TEST_CASE_FIXTURE(Bench, "later work of the stream sees what a copy left in pinned memory")
{
    for (int round = 0; round < 300; ++round) {
        Download(stream);
        aclrtMemsetD32Async(gm, sizeof(Four), 7, 4, stream);
        REQUIRE(*gm == Four{7, 7, 7, 7});
        Upload(stream);
    }
    aclrtSynchronizeStream(stream);
    CHECK(*gm == Four{1, 2, 3, 4});
    CHECK(Said() == "");
}

TEST_CASE_FIXTURE(Bench, "the host may not change pinned memory under a copy, unless the runtime keeps the bytes")
{
    Upload(stream, ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE);
    (*pinned)[1] = 5;
    aclrtSynchronizeStream(stream);
    CHECK(Said() == "");
    Upload(stream);
    (*pinned)[1] = 6;
    aclrtSynchronizeStream(stream);
    CHECK(Said().find("error: the host changes pinned memory") != std::string::npos);
}

TEST_CASE_FIXTURE(Bench, "host calls race on pinned memory as they do on GM")
{
    Four host = {};
    Download(stream);
    aclrtMemcpy(&host, sizeof host, pinned, sizeof host, ACL_MEMCPY_HOST_TO_HOST);
    CHECK(Said().find("error: aclrtMemcpy reads host bytes 0..15") != std::string::npos);
    aclrtFreeHost(pinned);
    CHECK(Said().find("warning: aclrtFreeHost releases") != std::string::npos);
}

TEST_CASE_FIXTURE(Bench, "a program may pin its own memory")
{
    alignas(4096) static Four own;
    CHECK(aclrtHostRegisterV2(&own, sizeof own, ACL_HOST_REG_PINNED) == ACL_SUCCESS);
    aclrtMemcpyAsync(&own, sizeof own, gm, sizeof own, ACL_MEMCPY_DEVICE_TO_HOST, stream);
    CHECK(own == Four{});
    aclrtSynchronizeStream(stream);
    CHECK(own == *gm);
    CHECK(aclrtHostRegisterV2(&own, 4, ACL_HOST_REG_PINNED) == 507910);
    CHECK(aclrtHostUnregister(&own) == ACL_SUCCESS);
    CHECK(aclrtHostUnregister(&own) == 507911);
}

TEST_CASE_FIXTURE(Bench, "a copy of rows follows both pitches, and leaves the gaps alone")
{
    std::array<uint8_t, 15> rows = {};
    std::iota(rows.begin(), rows.end(), 10);
    auto* bytes = reinterpret_cast<uint8_t*>(gm);
    const Four before = *gm;
    CHECK(aclrtMemcpy2d(gm, 6, rows.data(), 5, 4, 3, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_SUCCESS);
    for (size_t at = 0; at < sizeof(Four); ++at) {
        CHECK(bytes[at] == (at % 6 < 4 ? rows[at / 6 * 5 + at % 6] : reinterpret_cast<const uint8_t*>(&before)[at]));
    }
    CHECK(aclrtMemcpy2dAsync(pinned, 8, gm, 6, 4, 2, ACL_MEMCPY_DEVICE_TO_HOST, stream) == ACL_SUCCESS);
    aclrtSynchronizeStream(stream);
    CHECK(*pinned == Four{0x0D0C0B0A, 0, 0x1211100F, 0});
    CHECK(Said() == "");
    CHECK(aclrtMemcpy2d(gm, 7, rows.data(), 5, 4, 3, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtMemcpy2d(gm, SIZE_MAX / 2 + 1, rows.data(), 5, 4, 3, ACL_MEMCPY_HOST_TO_DEVICE) != ACL_SUCCESS);
    CHECK(aclrtMemcpy2d(gm, 3, rows.data(), 5, 4, 1, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtMemcpy2d(gm, 4, gm, 4, 4, 1, ACL_MEMCPY_DEVICE_TO_DEVICE) == ACL_ERROR_INVALID_PARAM);
}

TEST_CASE_FIXTURE(Bench, "the runtime knows where a pointer lies, and how much is allocated")
{
    const auto typeOf = [](const void* pointer) {
        aclrtPtrAttributes attributes = {};
        CHECK(aclrtPointerGetAttributes(pointer, &attributes) == ACL_SUCCESS);
        return attributes.location.type;
    };
    CHECK(typeOf(&(*gm)[3]) == ACL_MEM_LOCATION_TYPE_DEVICE);
    CHECK(typeOf(pinned) == ACL_MEM_LOCATION_TYPE_HOST);
    CHECK(typeOf(this) == ACL_MEM_LOCATION_TYPE_UNREGISTERED);

    size_t left = 0;
    size_t total = 0;
    CHECK(aclrtGetMemInfo(ACL_HBM_MEM, &left, &total) == ACL_SUCCESS);
    CHECK(total - left == sizeof(Four));
    Download(stream);
    CHECK(aclrtFreeWithDevSync(gm) == ACL_SUCCESS);
    aclrtGetMemInfo(ACL_HBM_MEM, &left, &total);
    CHECK(total == left);
    CHECK(Said() == "");
}

} // namespace
} // namespace fractile::test
