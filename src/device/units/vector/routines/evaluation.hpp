// Computes the steps of a routine, each with the lane function of its row in the vector table.
#pragma once

#include "device/units/vector/routines/program.hpp"

namespace fractile::routines {

// A thread has one at a time, since their memory is the thread's.
class Evaluation {
public:
    Evaluation(const Program& program, const units::Context& context);

    // Its sources must have been computed. The memory of those that no later step needs is used again.
    void Compute(StepIndex index);

    const uint8_t* ResultOf(StepIndex index) const { return index == kNoStep ? nullptr : results_[index].bytes; }

private:
    struct Result {
        const uint8_t* bytes = nullptr;
        int32_t buffer = -1;
        StepIndex lastUse = kNoStep;
    };

    int32_t TakeBuffer(uint64_t bytes);
    void Fill(const Step& step, uint8_t* result);
    void RunLanes(const Step& step, uint8_t* result) const;
    void Fold(const Step& step, uint8_t* result);
    void FoldNeighbours(const Step& step, uint8_t* result);
    void Scan(const Step& step, uint8_t* result) const;

    const Program& program_;
    const units::Context& context_;
    std::vector<Result> results_;
    std::vector<int32_t> freeBuffers_;
    int32_t usedBuffers_ = 0;
};

// For Action::Take: where in a the element of the result comes from.
int64_t TakenElement(const Step& step, const uint8_t* indices, int64_t element);

} // namespace fractile::routines
