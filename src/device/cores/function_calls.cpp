// How a core issues a vector function: at once if the V pipe is free, and otherwise into its queue.
#include "device/cores/core.hpp"
#include "device/cores/kernel_frames.hpp"
#include "device/cores/vector_function.hpp"

namespace fractile::device {
namespace {

VectorFunction::Call CallFrom(const Core& core, const char* call)
{
    return {{call, core.Site(), Pipe::V, core.modes}, {core.vector.mask[0], core.vector.mask[1]}};
}

} // namespace

VectorFunction& Core::Functions()
{
    if (!functions_) {
        functions_ = std::make_shared<VectorFunction>(pipes_, bounds_, checker_.get(), CurrentContext(),
                                                      !launch_.options.timingOnly, outermostFrame_,
                                                      launch_.recording.get(), index_);
    }
    return *functions_;
}

registers::Turn Core::BeginFunction(const char* call, registers::Needs needs, const void* frame)
{
    if (VectorFunction::IsAnyRunning()) {
        functions_->Nest();
        return registers::Turn::Now;
    }
    if (!Performs(call, CoreKind::Vector) || IsAbandoned()) {
        return registers::Turn::Never;
    }
    if (!architecture->Has(Quirk::VectorRegisters)) {
        Reject("{}: architecture {} has no vector functions; compile for 3510, or use the calls on LocalTensor", call,
               architecture->version);
        return registers::Turn::Never;
    }
    EndPolling();
    if (!pipes_.IsIdle(Pipe::V)) {
        // Copying the kernel's stack is slow, so such a body queues only if nothing but later scalar code can end the
        // wait.
        if (needs == registers::Needs::ItsCopies ||
            (needs == registers::Needs::TheFrames && !pipes_.AwaitIdleWhileOthersRun(Pipe::V))) {
            return registers::Turn::Later;
        }
        pipes_.AwaitIdle(Pipe::V,
                         {Site(), fmt::format("scalar code stalls here, since {} runs in place; issue what ends "
                                              "the wait earlier, or use a __simd_vf__ function and asc_vf_call",
                                              call)});
        if (IsAbandoned()) {
            return registers::Turn::Never;
        }
    }
    VectorFunction::Call own = CallFrom(*this, call);
    pipes_.AdmitFunction(own.issued);
    Functions().Begin(own, frame);
    return registers::Turn::Now;
}

void Core::QueueFunction(const char* call, std::function<void()> body)
{
    const VectorFunction::Call own = CallFrom(*this, call);
    pipes_.QueueFunction(own.issued,
                         [this, mask = own.vectorMask, body = std::move(body)](const units::Issued& issued) {
                             Functions().RunQueued({issued, mask}, body);
                         });
}

void Core::QueueWithFrames(const char* call, std::function<void()> body, const void* frame)
{
    const VectorFunction::Call own = CallFrom(*this, call);
    const auto frames = std::make_shared<KernelFrames>(frame, outermostFrame_);
    pipes_.QueueFunction(
        own.issued, [this, mask = own.vectorMask, body = std::move(body), frames](const units::Issued& issued) {
            frames->Revisit([this, issued, mask, body] { Functions().RunQueued({issued, mask}, body); });
        });
}

void Core::AwaitFunctions(const char* call)
{
    pipes_.AwaitIdle(Pipe::V,
                     {Site(), fmt::format("scalar code stalls here, since {} needs what V has yet to do", call)});
}

} // namespace fractile::device

namespace fractile::registers {

Turn BeginFunction(const char* call, Needs needs)
{
    const auto* frame = static_cast<const report::StackFrame*>(__builtin_frame_address(0));
    return device::Core::Current().BeginFunction(call, needs, frame->caller);
}

void EndFunction() { device::Core::Current().Functions().End(); }

void QueueFunction(const char* call, void* body, void (*run)(void*), void (*destroy)(void*))
{
    device::Core::Current().QueueFunction(call,
                                          [run, owned = std::shared_ptr<void>(body, destroy)] { run(owned.get()); });
}

void QueueWithFrames(const char* call, const void* body, void (*run)(const void*))
{
    device::Core::Current().QueueWithFrames(
        call, [=] { run(body); }, __builtin_frame_address(0));
}

} // namespace fractile::registers
