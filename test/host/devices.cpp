// Devices of the caller's own, and the program's numbered ones.
#include <fractile/runtime/device.hpp>
#include <fractile/runtime/platform.hpp>

#include <algorithm>
#include <array>
#include <thread>

#include "support/instructions.hpp"

namespace fractile::test {
namespace {

void Store(int32_t* place, int32_t value, aclrtStream stream = nullptr, uint32_t architecture = kTarget.version)
{
    detail::StageOn(architecture, KernelKind::Vector, [=] { Element(InGm(place)) = value; });
    Submit({1, nullptr, stream});
}

int32_t Fetched(const int32_t* place)
{
    int32_t value = -1;
    aclrtMemcpy(&value, sizeof value, place, sizeof value, ACL_MEMCPY_DEVICE_TO_HOST);
    return value;
}

std::vector<FindingKind> KindsOf(const std::vector<Finding>& findings)
{
    std::vector<FindingKind> kinds(findings.size());
    std::ranges::transform(findings, kinds.begin(), &Finding::kind);
    return kinds;
}

TEST_CASE("two devices work at once, each with its own architecture, options and findings")
{
    constexpr int kLaunches = 50;
    const FindingCapture outside;
    Device newer(3510, {.profile = true});
    Device older(2201);
    std::array<int32_t, 2> results = {};
    std::array<uint32_t, 2> cubeCores = {};
    const auto work = [&](Device& device, uint32_t architecture, size_t index) {
        auto* value = device.Allocate<int32_t>(1);
        device.Run([&] {
            cubeCores[index] = platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAic();
            for (int launch = 1; launch <= kLaunches; ++launch) {
                Store(value, launch, nullptr, architecture);
                Store(value + index, launch, nullptr, architecture); // the older one overruns
            }
        });
        device.Run([&] { results[index] = Fetched(value); });
    };
    std::thread other(work, std::ref(older), 2201, 1);
    work(newer, 3510, 0);
    other.join();
    CHECK(results == std::array{kLaunches, kLaunches});
    CHECK(cubeCores == std::array{32U, 24U});
    CHECK(newer.Findings().empty());
    REQUIRE(KindsOf(older.Findings()) == std::vector{FindingKind::Bounds});
    CHECK(older.Findings()[0].count == kLaunches);
    REQUIRE(newer.Launches().size() == 2 * kLaunches);
    CHECK(newer.Launches()[0].microseconds > 0);
    CHECK(newer.Launches()[0].profile.find("launch 1 on 3510") != std::string::npos);
    CHECK(older.Launches().empty());
    CHECK(outside.Text() == "");
}

TEST_CASE("a device knows nothing of another's memory, streams, buffers or architecture")
{
    Device first(kTarget.version, {.check = false, .threads = 1});
    Device second(kTarget.version, first.Settings());
    auto* value = first.Allocate<int32_t>(1);
    aclrtStream stream = nullptr;
    const auto ub = [] { return static_cast<int32_t*>(PointerTo({Space::UB, 0})); };
    first.Run([&] {
        aclrtCreateStream(&stream);
        Store(value, 1, stream);
        Launch(KernelKind::Vector, 1, [&] { *ub() = 77; });
    });
    second.Run([&] {
        Store(value, 2);
        CHECK(KindsOf(second.TakeFindings()) == std::vector{FindingKind::Bounds});
        CHECK(aclrtFree(value) == ACL_ERROR_INVALID_PARAM);
        CHECK(aclrtSynchronizeStream(stream) == ACL_ERROR_INVALID_PARAM);
        Launch(KernelKind::Vector, 1, [&] { CHECK(*ub() != 77); });
        Store(second.Allocate<int32_t>(1), 3, nullptr, 2201);
        CHECK(second.Findings().back().text.find("its Device is a 3510") != std::string::npos);
    });
    first.Run([&] { CHECK(Fetched(value) == 1); });
    CHECK(first.Findings().empty());
    CHECK_THROWS_WITH(Device(3002), doctest::Contains("kernels run on"));
    CHECK_THROWS_AS(Device(3510, {.threads = 0}), std::invalid_argument);
    CHECK_THROWS_AS(first.Allocate<int32_t>(SIZE_MAX / 2), std::bad_alloc);
}

TEST_CASE("a deadlock is data, and the device goes on")
{
    Device device(kTarget.version);
    const auto wait = [] { AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(0); };
    CHECK(device.Run([&] { Launch(KernelKind::Vector, 2, wait); }) == ACL_ERROR_RT_AICORE_EXCEPTION);
    CHECK(device.HasErrors());
    CHECK(KindsOf(device.TakeFindings()) == std::vector{FindingKind::Deadlock});
    auto* value = device.Allocate<int32_t>(1);
    CHECK(device.Run([&] { Store(value, 5); }) == ACL_SUCCESS);
    device.Run([&] { CHECK(Fetched(value) == 5); });
    CHECK_FALSE(device.HasErrors());
}

TEST_CASE("the last reset of a device destroys its streams")
{
    Device(3510).Run([] {
        aclrtStream stream = nullptr;
        for (const auto reset : {aclrtResetDevice, aclrtResetDeviceForce}) {
            aclrtSetDevice(0);
            aclrtSetDevice(0);
            aclrtCreateStream(&stream);
            reset(0);
            CHECK((aclrtSynchronizeStream(stream) == ACL_SUCCESS) == (reset == aclrtResetDevice));
            aclrtResetDevice(0);
            CHECK(aclrtSynchronizeStream(stream) == ACL_ERROR_INVALID_PARAM);
        }
    });
}

TEST_CASE("nothing waits for the default stream unasked")
{
    const auto kindsAfterStore = [](const auto& next) {
        Device device(kTarget.version);
        auto* value = device.Allocate<int32_t>(1);
        device.Run([&] {
            Store(value, 1);
            next(value);
        });
        CHECK(device.HasErrors() != device.Findings().empty());
        return KindsOf(device.Findings());
    };
    const std::vector race = {FindingKind::Race};
    CHECK(kindsAfterStore(Fetched) == race);
    CHECK(kindsAfterStore([](int32_t* value) {
              aclrtStream stream = nullptr;
              aclrtCreateStream(&stream);
              Store(value, 2, stream);
          }) == race);
    // A copy to ordinary memory returns only when it is done.
    CHECK(kindsAfterStore([](int32_t* value) {
              int32_t copy = 0;
              aclrtMemcpyAsync(&copy, 4, value, 4, ACL_MEMCPY_DEVICE_TO_HOST, nullptr);
              aclrtFree(value);
          }).empty());
}

TEST_CASE("freeing what a launch uses is an error if the memory may be reused, and the result is read")
{
    for (const bool reused : {false, true}) {
        Device device(kTarget.version);
        auto* input = device.Allocate<int32_t>(1);
        auto* result = device.Allocate<int32_t>(1);
        device.Run([&] {
            Launch(KernelKind::Vector, 1, [=] { Element(InGm(result)) = Element(InGm(input)) + 1; });
            aclrtFree(input);
            if (reused) {
                device.Allocate<int32_t>(1);
            }
        });
        device.Allocate<int32_t>(1);
        CHECK(KindsOf(device.Findings()) == std::vector{FindingKind::Race});
        CHECK_FALSE(device.HasErrors());
        device.Run([&] { Fetched(result); });
        CHECK(device.HasErrors() == reused);
        CHECK(device.Findings().back().where.line == device.Findings().front().where.line);
    }
}

TEST_CASE("copies and fills that a card cannot do are findings")
{
    const FindingCapture capture;
    const int32_t one = 1;
    int32_t copy = 0;
    CHECK(aclrtMemcpyAsync(&copy, 4, &one, 4, ACL_MEMCPY_HOST_TO_HOST, nullptr) == ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    CHECK(copy == 0);
    aclrtMemset(&copy, 4, 0, 4);
    CHECK(capture.Count(FindingKind::Parameter, Severity::Warning) == 2);
}

} // namespace
} // namespace fractile::test
