// Lends a core to a Matmul object for one call.
#include "lower/matmul/server/turn.hpp"

namespace fractile {

CubeTurn::CubeTurn(const MatmulContext& context, MatmulDriver driver, const std::optional<Hf32Setting>& hf32,
                   const MatmulOutput* output)
    : call_(context.call), core_(CurrentCore()), modes_(core_.modes), stoodIn_(core_.standsInForCube),
      mixed_(driver == MatmulDriver::VectorCores)
{
    if (mixed_) {
        const bool shared = context.SharesProduct() && core_.vectorCores == 2;
        computes_ = !shared || core_.subBlock == 0;
        sharesOutput_ = shared && output != nullptr;
        Drain();
        // The partner's UB may be written only once the partner has finished with it.
        if (sharesOutput_ && output->address.space == Space::UB) {
            PassOn(!computes_);
        }
        core_.standsInForCube = true;
        core_.modes = {};
    }
    if (hf32) {
        core_.modes.hf32 = hf32->enabled;
        core_.modes.hf32TiesAway = hf32->tiesAway;
    }
    if (output != nullptr && output->atomic != isa::Atomic::None) {
        core_.modes.atomic = output->atomic;
        core_.modes.atomicType = context.product.c.type;
    }
}

CubeTurn::~CubeTurn()
{
    core_.modes = modes_;
    if (mixed_) {
        Drain();
        core_.standsInForCube = stoodIn_;
    }
    if (sharesOutput_) {
        PassOn(computes_);
    }
}

void CubeTurn::Drain() const { Issue(call_, isa::Barrier{Pipe::S, true}); }

void CubeTurn::PassOn(bool sends) const
{
    const isa::CrossCoreFlag flag = {Pipe::S, isa::kPartnerMode, 0};
    if (sends) {
        Issue(call_, isa::CrossCoreSet{flag});
    } else {
        Issue(call_, isa::CrossCoreWait{flag});
    }
}

} // namespace fractile
