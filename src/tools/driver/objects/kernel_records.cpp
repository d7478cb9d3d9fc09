// Each function has a section of its own, so the relocations from a kernel's record lead to every call it can make.
#include "tools/driver/objects/kernel_records.hpp"

#include <set>

#include <boost/core/demangle.hpp>

#include "tools/driver/rewrite/rewrite.hpp"

namespace fractile::driver {
namespace {

enum Work : uint8_t { CubeWork = 1, VectorWork = 2, Copies = 4, CrossCore = 8, BothKinds = 16 };

// Parts of the names of the library's entry points; the first that matches counts. A copy's kind of core follows from
// run-time values.
constexpr std::pair<std::string_view, Work> kWorkOfCalls[] = {
    {"ServeMatmul", BothKinds},
    {"[abi:cube]", CubeWork},
    {"[abi:vector]", VectorWork},
    {"c_api::on_cube::", CubeWork},
    {"c_api::on_vector::", VectorWork},
    {"c_api::CrossCore", CrossCore},
    {"Matmul", CubeWork},
    {"Mmad", CubeWork},
    {"Fixpipe", CubeWork},
    {"isa::Vector", VectorWork},
    {"fractile::registers::", VectorWork},
    {"classic::across_lanes::", VectorWork},
    {"classic::Copy", Copies},
    {"ops::IssueCopy", Copies},
    {"isa::CrossCore", CrossCore},
    {"isa::SyncAll", CrossCore},
};

int WorkOfCall(const ObjectFile::Symbol& symbol)
{
    const std::string name = boost::core::demangle(symbol.name.c_str());
    if (name.starts_with("fractile::") || name.starts_with("AscendC::")) {
        for (const auto& [part, work] : kWorkOfCalls) {
            if (name.find(part) != std::string::npos) {
                return work;
            }
        }
        return 0;
    }
    // A function of another file may do anything.
    const bool isStandard = name.starts_with("std::") || name.starts_with("operator") || name.find('(') == name.npos;
    return isStandard ? 0 : BothKinds;
}

struct Reach {
    int work = 0;
    std::set<std::string_view> code; // each function's bytes, before the linker fills in addresses
};

Reach ReachOf(const ObjectFile& object, size_t record)
{
    Reach reach;
    for (const size_t index : object.ReachedFrom({record})) {
        const ObjectFile::Symbol& symbol = object.symbols[index];
        const ObjectFile::Section& section = object.sections[symbol.section];
        reach.work |= symbol.section == 0 ? WorkOfCall(symbol) : 0;
        if ((section.header.sh_flags & SHF_EXECINSTR) != 0) {
            reach.code.insert(section.bytes);
        }
    }
    return reach;
}

// `onCube` and `onVector` are the Work that the kernel can reach on each kind of core.
KernelKind KindFor(int onCube, int onVector, bool codeDiffers, bool namesOnlyL1)
{
    if (namesOnlyL1 && !codeDiffers && (onCube & (Copies | VectorWork)) == Copies) {
        onCube = onVector |= CubeWork;
    }
    // A core has work if it makes calls of its own kind. Copies and flags count too, unless it also reaches the other
    // kind's calls: then the code does not branch on the kind, and they belong to that other kind.
    const auto works = [](int work, Work own, Work other) {
        return (work & own) != 0 || ((work & other) == 0 && (work & (Copies | CrossCore)) != 0);
    };
    const bool cube = codeDiffers ? works(onCube, CubeWork, VectorWork) : (onCube & CubeWork) != 0;
    const bool vector = works(onVector, VectorWork, CubeWork);
    const int all = onCube | onVector;
    if ((all & BothKinds) != 0 || (cube && vector) || (!cube && !vector && codeDiffers)) {
        return KernelKind::MixTwoVectors;
    }
    if ((all & CrossCore) != 0) {
        return cube ? KernelKind::MixCubeOnly : KernelKind::MixVectorOnly;
    }
    return cube ? KernelKind::Cube : KernelKind::Vector;
}

} // namespace

bool NamesRecord(std::string_view symbol) { return symbol.starts_with("_ZZ") && symbol.ends_with(kRecordName); }

std::map<std::string, size_t> FindRecords(const ObjectFile& object)
{
    std::map<std::string, size_t> records;
    for (size_t index = 0; index < object.symbols.size(); ++index) {
        const ObjectFile::Symbol& symbol = object.symbols[index];
        if (symbol.Type() == STT_OBJECT && NamesRecord(symbol.name)) {
            records[symbol.name] = index;
        }
    }
    return records;
}

detail::KernelRecord ReadRecord(const ObjectFile& object, size_t symbol)
{
    detail::KernelRecord record = {};
    const ObjectFile::Symbol& place = object.symbols[symbol];
    object.sections[place.section].bytes.copy(reinterpret_cast<char*>(&record), sizeof record, place.entry.st_value);
    return record;
}

void InferKinds(ObjectFile& cube, ObjectFile& vector)
{
    const auto onVector = FindRecords(vector);
    for (const auto& [name, record] : FindRecords(cube)) {
        const auto twin = onVector.find(name);
        const detail::KernelRecord written = ReadRecord(cube, record);
        if (!written.isUnmarked || twin == onVector.end()) {
            continue;
        }
        const Reach cubeReach = ReachOf(cube, record);
        const Reach vectorReach = ReachOf(vector, twin->second);
        const ObjectFile::Symbol& place = vector.symbols[twin->second];
        vector.sections[place.section].bytes.at(place.entry.st_value + offsetof(detail::KernelRecord, kind)) =
            static_cast<char>(KindFor(cubeReach.work, vectorReach.work,
                                      cubeReach.work != vectorReach.work || cubeReach.code != vectorReach.code,
                                      written.kind == KernelKind::Cube));
    }
}

} // namespace fractile::driver
