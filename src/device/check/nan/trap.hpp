// Finds a core's first instruction that makes a NaN or an infinity from finite operands. A result that comes from
// unwritten bytes does not count, since kernels compute on padding all the time.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "device/report/drafts.hpp"
#include "device/units/grid.hpp"
#include "device/units/issued.hpp"

namespace fractile::routines {
struct Program;
} // namespace fractile::routines

namespace fractile::units {
struct GroupReduction;
struct WeightedGathering;
struct WholeReduction;
} // namespace fractile::units

namespace fractile::check {

class CoreChecker;

// One element.
struct Number {
    static Number At(const void* array, uint64_t index, DataType type);
    static Number Of(float value);

    bool IsFinite() const;
    std::string Text() const;

    DataType type;
    uint64_t bits;
};

// Whether a result of that operation and type can be a NaN or an infinity where no operand is.
bool MayLeaveFinite(vector::Op op, DataType result);

// The operands of one result, as a finding lists them.
class Operands {
public:
    void Add(const Number& number, std::string name = "") { numbers_.emplace_back(number, std::move(name)); }
    bool IsEmpty() const { return numbers_.empty(); }
    bool AreFinite() const;
    std::string Text() const;
    std::string TextOfMany(const char* what = "terms") const;

private:
    std::vector<std::pair<Number, std::string>> numbers_;
};

// "element 5", or "element (2, 3)"
std::string NameOfElement(const std::vector<int64_t>& coordinate);

// "a, b and c"
std::string Listed(const std::vector<std::string>& parts);

class NanTrap {
public:
    struct Call {
        const char* name;
        const report::Site* site;
    };

    // `checker` is null with checks off.
    NanTrap(const units::Grid& grid, uint32_t core, CoreChecker* checker, report::Drafts& drafts)
        : grid_(grid), core_(core), checker_(checker), drafts_(drafts)
    {
    }

    // These carry the instruction out, after the checker has followed it.
    template <class Move>
    [[gnu::noinline]] void Execute(Call /*call*/, const Move& move, const units::Context& context)
    {
        units::Execute(context, move);
    }
    void Execute(Call call, const isa::Vector& vector, const units::Context& context);
    void Execute(Call call, const units::AnyShape& shape, const units::Context& context);
    void Execute(Call call, const isa::Mmad& mmad, const units::Context& context);
    void Execute(Call call, const isa::Fixpipe& copy, const units::Context& context);
    void Execute(Call call, const isa::Burst& burst, const units::Context& context);

    // The calls on registers look at their own lanes. Each counts itself first, with the tick of its function.
    bool IsArmed() const { return isArmed_; }
    void CountCall(Call call, units::Tick function);
    std::string PlaceOfLane(Call call, uint32_t lane) const;
    void ReportFirst(Call call, const Number& result, const std::string& place, const std::string& operands);

    // Set while the lanes of registers stand for the elements of a tensor.
    std::function<std::string(uint32_t lane)> elementOfLane;

private:
    bool IsSound(const units::Context& context, const isa::Address& address, DataType type) const;
    uint8_t* CopyOfOperands(const units::Footprint& footprint, const units::Context& context);
    void CheckOnCopy(Call call, const isa::Vector& vector, const units::Context& context);
    void CheckSum(Call call, const units::Context& context, const isa::VectorOperand& dst, uint64_t element,
                  const Operands& terms);
    void CheckSums(Call call, const units::GroupReduction& sums, const units::Context& context);
    void CheckSums(Call call, const units::WholeReduction& sum, const units::Context& context);
    void Execute(Call call, const units::WeightedGathering& sums, const units::Context& context);
    void Execute(Call call, const routines::Program& program, const units::Footprint& footprint,
                 const units::Context& context);
    template <class Copy>
    void ExecuteStore(Call call, const Copy& copy, DataType dstType, DataType srcType, size_t axes,
                      const units::Context& context);

    const units::Grid& grid_;
    uint32_t core_;
    CoreChecker* checker_;
    report::Drafts& drafts_;
    bool isArmed_ = true;
    std::vector<uint8_t> before_; // laid out as UB is: the operands, which an instruction may overwrite
    units::Tick function_ = 0;
    std::map<std::pair<const report::Site*, std::string_view>, uint64_t> calls_; // in that function
};

} // namespace fractile::check
