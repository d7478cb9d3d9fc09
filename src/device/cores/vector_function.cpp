// A vector function's start and end, and the rarer parts of its loads and stores.
#include "device/cores/vector_function.hpp"

#include <utility>

#include "device/cores/core.hpp"

namespace fractile::device {

VectorFunction::VectorFunction(Pipes& pipes, check::Bounds& bounds, check::CoreChecker* checker,
                               const units::Context& context, bool movesData, const void* outermostFrame,
                               timing::Recording* recording, uint32_t core)
    : pipes_(pipes), bounds_(bounds), context_(context), movesData_(movesData), ub_(context.memory.At({Space::UB, 0})),
      usableBytes_(uint64_t{context.architecture.usableUbKiB} * 1024), outermostFrame_(outermostFrame),
      timer_(recording, core)
{
    if (checker != nullptr) {
        checker_.emplace(checker->SurroundingsOfFunctions(context.memory));
    }
}

void VectorFunction::Begin(const Call& call, const void* frame)
{
    // Code built without frame pointers leaves any value in their place. Unoptimised, `frame` is a constructor's.
    const auto* inner = static_cast<const report::StackFrame*>(frame);
    const bool isSound = frame > __builtin_frame_address(0) && frame < outermostFrame_ && inner->caller > inner &&
                         inner->caller < outermostFrame_;
    ownFrame_ = isSound ? inner->caller : outermostFrame_;
    running_ = this;
    depth_ = 1;
    call_ = call;
    loops_.Clear();
    context_.modes = call.issued.modes;
    squeezedBytes = kNothingSqueezed;
    hasWarnedOfBase = false;
    pipes_.EnterFunction();
    if (checker_) {
        checker_->Begin(call.issued);
    }
}

void VectorFunction::End()
{
    if (--depth_ != 0) {
        return;
    }
    for (const Held& held : held_) {
        const check::Cause cause{
            held.store.site, report::Say("{} keeps its last {} bytes in the unaligned register, and the vector "
                                         "function ends before they reach UB; end the stores with StoreUnAlignPost, "
                                         "which the C API calls asc_storeunalign_post",
                                         held.store.call, held.bytes)};
        checker_->Mark(held.end - held.bytes, held.bytes, checker_->TaintFor(cause));
    }
    held_.clear();
    if (checker_) {
        checker_->End();
    }
    running_ = nullptr;
    timer_.End(call_.issued.Number());
    pipes_.LeaveFunction();
}

// The frames above this one belong to whichever call has ended the pipe's wait.
[[gnu::noinline]] void VectorFunction::RunQueued(const Call& call, const std::function<void()>& body)
{
    struct Ending {
        VectorFunction& function;
        const void* outermostFrame;

        ~Ending()
        {
            function.End();
            function.outermostFrame_ = outermostFrame;
            function.callers_ = nullptr;
        }
    } const ending{*this, std::exchange(outermostFrame_, __builtin_frame_address(0))};
    callers_ = call.issued.site;
    Begin(call, outermostFrame_);
    body();
}

void VectorFunction::ReportNoneRunning(const char* call)
{
    if (Performs(call, CoreKind::Vector)) {
        Reject("{} works on registers, and is called outside a vector function; put it in a __simd_vf__ function, and "
               "start that with asc_vf_call",
               call);
    }
}

check::Taint VectorFunction::TaintOfNewRegister(const char* call)
{
    return checker_ ? checker_->TaintOfNewRegister(call, Site()) : check::kWritten;
}

RegisterTaints VectorFunction::TaintsOf(const char* call, const isa::Register& source)
{
    RegisterTaints taints;
    if (source.content == isa::Content::Mixed) {
        std::memcpy(taints.data(), source.taints, taints.size());
    } else {
        taints.fill(source.content == isa::Content::Written ? check::kWritten : TaintOfNewRegister(call));
    }
    return taints;
}

RegisterTaints VectorFunction::TaintsOf(const char* call, const isa::MaskRegister& source)
{
    RegisterTaints taints;
    taints.fill(source.taint == isa::MaskRegister::kNeverWritten ? TaintOfNewRegister(call) : check::kWritten);
    units::ForEachRunOfBits(source.tainted, 0, isa::kRegisterBytes, [&](uint32_t first, uint32_t last) {
        std::fill_n(&taints[first], last - first, source.taint);
    });
    return taints;
}

check::Taint VectorFunction::Mark(report::Message why)
{
    return checker_ ? checker_->TaintFor({Site(), std::move(why)}) : check::kWritten;
}

void VectorFunction::Fence(bool loads, bool stores)
{
    timer_.Barrier();
    if (checker_) {
        checker_->Fence(loads, stores);
    }
}

void VectorFunction::FenceLoads()
{
    timer_.Barrier();
    if (checker_) {
        checker_->NoteReversedFence();
    }
}

void VectorFunction::ReportMisaligned(const char* call, const char* operand, uint64_t offset, uint32_t alignment)
{
    if (offset <= detail::kLargestOffset) {
        ReportUbAlignment(call, operand, offset, alignment);
    }
}

bool VectorFunction::Allows(const char* call, units::Use use, uint64_t offset, uint32_t bytes, bool mayRunPast)
{
    const char* operand = use == units::Use::Read ? "source" : "destination";
    if (offset + detail::kLargestOffset > 2 * detail::kLargestOffset) {
        Report(
            Severity::Error, FindingKind::Bounds,
            Say("{} has a {} that is not in UB; registers reach UB alone, so pass a __ubuf__ pointer", call, operand));
        return false;
    }
    const bool onlyRunsPast =
        mayRunPast && offset < usableBytes_ && offset + bytes <= context_.architecture.BytesOf(Space::UB);
    return onlyRunsPast || bounds_.Allows(call, Site(), {units::Range::Of({Space::UB, offset}, bytes), use, operand});
}

void VectorFunction::Hold(const check::RegisterAccess& store, uint64_t end, uint32_t bytes)
{
    if (checker_ && bytes != 0 && end <= context_.architecture.BytesOf(Space::UB)) {
        held_.push_back({store, end, bytes});
    }
}

void VectorFunction::Release(uint64_t end)
{
    std::erase_if(held_, [&](const Held& held) { return held.end == end; });
}

void SetTaints(isa::Register& target, const RegisterTaints& taints)
{
    const bool isWritten = taints == RegisterTaints{};
    target.content = isWritten ? isa::Content::Written : isa::Content::Mixed;
    if (!isWritten) {
        std::memcpy(target.taints, taints.data(), taints.size());
    }
}

void SetTaints(isa::MaskRegister& target, const RegisterTaints& taints)
{
    target.taint = check::kWritten;
    std::ranges::fill(target.tainted, 0);
    for (uint32_t bit = isa::kRegisterBytes; bit-- != 0;) {
        if (taints[bit] != check::kWritten) {
            target.taint = taints[bit];
            target.tainted[bit / 64] |= uint64_t{1} << bit % 64;
        }
    }
}

} // namespace fractile::device
