// The order in which a program may set up and release its devices, contexts and streams.
#include <fractile/runtime/device.hpp>

#include <filesystem>
#include <fstream>
#include <thread>

#include <unistd.h>

#include "support/instructions.hpp"

namespace fractile::test {
namespace {

void Store(int32_t* place, int32_t value, aclrtStream stream = nullptr)
{
    Launch(KernelKind::Vector, {1, nullptr, stream}, [=] { Element(InGm(place)) = value; });
}

// -1 for a thread that has none.
int32_t CurrentDevice()
{
    int32_t number = -1;
    aclrtGetDevice(&number);
    return number;
}

aclError InitialiseFrom(const std::string& json)
{
    const auto path = std::filesystem::temp_directory_path() / ("fractile-set-up-" + std::to_string(getpid()));
    std::ofstream(path) << json;
    const aclError error = aclInit(path.c_str());
    std::filesystem::remove(path);
    return error;
}

TEST_CASE("aclInit counts its calls, which one aclFinalize or as many aclFinalizeReference answer")
{
    uint64_t references = 9;
    CHECK(aclInit(nullptr) == ACL_SUCCESS);
    CHECK(aclInit(nullptr) == 100002);
    CHECK(aclFinalizeReference(&references) == ACL_SUCCESS);
    CHECK(references == 1);
    CHECK(aclInit(nullptr) == 100002);
    CHECK(aclFinalize() == ACL_SUCCESS);
    CHECK(aclFinalize() == 100037);
    CHECK(aclInit("") == ACL_SUCCESS);
    CHECK(aclFinalizeReference(&references) == ACL_SUCCESS);
    CHECK(references == 0);
}

TEST_CASE("a thread has no context before aclrtSetDevice, nor after the last reset")
{
    const FindingCapture capture;
    aclrtStream stream = nullptr;
    void* memory = nullptr;
    REQUIRE(aclInit(nullptr) == ACL_SUCCESS);
    CHECK(CurrentDevice() == -1);
    CHECK(capture.Text() == "");
    const int line = __LINE__ + 1;
    CHECK(aclrtCreateStream(&stream) == 107002);
    REQUIRE(capture.Count(FindingKind::Parameter, Severity::Warning) == 1);
    CHECK(capture.Findings()[0].where.line == line);

    aclrtSetDevice(0);
    aclrtSetDevice(0);
    std::thread([] { CHECK(CurrentDevice() == -1); }).join();
    CHECK(aclrtMalloc(&memory, 8, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS);
    CHECK(aclrtResetDeviceForce(0) == ACL_SUCCESS);
    CHECK(aclrtMemset(memory, 8, 0, 8) == 107002);
    CHECK(aclrtResetDevice(0) != ACL_SUCCESS);
    CHECK(capture.Count(FindingKind::Parameter) == 0);
    Store(static_cast<int32_t*>(memory), 1);
    CHECK(capture.Count(FindingKind::Parameter) == 1);
    CHECK(aclFinalize() == ACL_SUCCESS);
    CHECK(aclrtFree(memory) == ACL_SUCCESS);
}

TEST_CASE("the file that aclInit reads may name a default device")
{
    const FindingCapture capture;
    CHECK(aclInit("/no/such/file.json") == ACL_ERROR_INVALID_FILE);
    CHECK(InitialiseFrom("{") == ACL_ERROR_PARSE_FILE);
    CHECK(InitialiseFrom(R"({"defaultDevice": {"default_device": "8"}})") == ACL_ERROR_RT_INVALID_DEVICEID);
    CHECK(InitialiseFrom(R"({"defaultDevice": {"default_device": "1x"}})") == ACL_ERROR_INVALID_PARAM);
    REQUIRE(InitialiseFrom(R"({"defaultDevice": {"default_device": "3"}})") == ACL_SUCCESS);
    std::thread([] { CHECK(CurrentDevice() == 3); }).join();
    CHECK(aclrtResetDeviceForce(3) == ACL_SUCCESS);
    aclFinalize();
    CHECK(CurrentDevice() == -1);
}

TEST_CASE("a stream belongs to its context, and goes with it")
{
    const FindingCapture capture;
    aclrtContext primary = nullptr;
    aclrtContext own = nullptr;
    aclrtStream ofPrimary = nullptr;
    aclrtStream ofOwn = nullptr;
    aclrtSetDevice(0);
    const Gm<int32_t> value(1);
    aclrtGetCurrentContext(&primary);
    aclrtCreateStream(&ofPrimary);
    aclrtCreateContext(&own, 0);
    aclrtCreateStream(&ofOwn);
    std::thread([&] {
        CHECK(aclrtSetCurrentContext(own) == ACL_SUCCESS);
        CHECK(aclrtMemsetAsync(value.Data(), 4, 1, 4, ofOwn) == ACL_SUCCESS);
    }).join();
    CHECK(aclrtMemsetAsync(value.Data(), 4, 2, 4, ofPrimary) == 107003);
    CHECK(aclrtDestroyContext(primary) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtDestroyContext(own) == ACL_SUCCESS);
    CHECK(aclrtSynchronizeStream(ofOwn) == ACL_ERROR_INVALID_PARAM);
    CHECK(aclrtMemsetAsync(value.Data(), 4, 2, 4, ofPrimary) == ACL_SUCCESS);
    CHECK(capture.Count(FindingKind::Race) == 0);

    // A new stream never takes the handle of one that a reset destroyed.
    aclrtResetDevice(0);
    aclrtSetDevice(0);
    aclrtCreateStream(&ofOwn);
    Store(value.Data(), 5, ofPrimary);
    CHECK(capture.Count(FindingKind::Parameter) == 1);
    CHECK(value[0] == 0x02020202);
    aclrtResetDevice(0);
}

TEST_CASE("aclrtSetDevice chooses for its thread among devices with memory, streams and events of their own")
{
    const FindingCapture capture;
    aclrtSetDevice(0);
    const Gm<int32_t> onFirst(1);
    aclrtEvent event = nullptr;
    aclrtCreateEvent(&event);
    REQUIRE(aclrtSetDevice(1) == ACL_SUCCESS);
    const Gm<int32_t> onSecond(1);
    aclrtStream stream = nullptr;
    aclrtCreateStream(&stream);
    Device(3510).Run([&] {
        CHECK(CurrentDevice() == 0);
        CHECK(aclrtSetDevice(1) == ACL_ERROR_RT_INVALID_DEVICEID);
    });
    CHECK(CurrentDevice() == 1);
    Store(onSecond.Data(), 4, stream);
    CHECK(aclrtSynchronizeDevice() == ACL_SUCCESS);
    CHECK(capture.Text() == "");

    Store(onFirst.Data(), 4, stream);
    CHECK(capture.Count(FindingKind::Bounds) == 1);
    CHECK(aclrtRecordEvent(event, stream) != ACL_SUCCESS);
    CHECK(aclrtMemcpy(onFirst.Data(), 4, onSecond.Data(), 4, ACL_MEMCPY_DEVICE_TO_DEVICE) != ACL_SUCCESS);
    aclrtSetDevice(0);
    CHECK(aclrtMemsetAsync(onFirst.Data(), 4, 1, 4, stream) == ACL_ERROR_RT_STREAM_CONTEXT);
    Store(onFirst.Data(), 4, stream);
    CHECK(capture.Text().find("the launch got a stream of device 1") != std::string::npos);
    CHECK(onFirst[0] == 0);

    CHECK(aclrtDeviceEnablePeerAccess(1, 0) == ACL_SUCCESS);
    CHECK(aclrtMemcpy(onFirst.Data(), 4, onSecond.Data(), 4, ACL_MEMCPY_DEVICE_TO_DEVICE) == ACL_SUCCESS);
    CHECK(onFirst[0] == 4);
    CHECK(aclrtResetDevice(1) == ACL_SUCCESS);
    CHECK(aclrtResetDeviceForce(0) == ACL_SUCCESS);
}

} // namespace
} // namespace fractile::test
