// Asks the launch of this thread for its recording.
#include "host/record.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include <fractile/runtime/acl.hpp>
#include <fractile/runtime/findings.hpp>

namespace fractile::timing {

Recording Record(const std::function<void()>& launch, RecordingRequest request)
{
    const auto withdraw = [](RecordingRequest*) { CurrentRecordingRequest() = nullptr; };
    const std::unique_ptr<RecordingRequest, decltype(withdraw)> asked(CurrentRecordingRequest() = &request);
    const FindingCapture capture;
    launch();
    aclrtSynchronizeStream(nullptr);
    if (!request.recording || std::ranges::count(capture.Findings(), Severity::Error, &Finding::severity) != 0) {
        throw std::runtime_error("the kernel cannot be timed:\n" + capture.Text());
    }
    return std::move(*request.recording);
}

} // namespace fractile::timing
