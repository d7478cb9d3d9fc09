// Renames code and constants, and points both objects at one copy of each variable.
#include "tools/driver/objects/halves.hpp"

#include <algorithm>

#include <boost/core/demangle.hpp>

#include "tools/driver/objects/kernel_records.hpp"
#include "tools/driver/rewrite/rewrite.hpp"

namespace fractile::driver {
namespace {

using Symbol = ObjectFile::Symbol;

// Whether the linker would merge what this symbol names with another object's, though each must keep its own: inline
// code, constants and kernels' records. It merges section groups by a symbol's name, which may be there for that alone.
bool IsMergedByName(const ObjectFile& object, const Symbol& symbol)
{
    const ObjectFile::Section& section = object.sections[symbol.section];
    const bool isOwn = !section.IsVariable() || NamesRecord(symbol.name);
    return section.header.sh_type == SHT_GROUP || (section.IsInGroup() && !symbol.IsLocal() && isOwn);
}

// Makes `user` refer to `owner`'s variable in the place of its own. An assembler names a local one by its section.
void Share(ObjectFile& owner, size_t owned, ObjectFile& user, size_t replaced, const std::string& suffix)
{
    Symbol shared = owner.symbols[owned];
    if (shared.IsLocal()) {
        shared.entry.st_info = ELF64_ST_INFO(STB_GLOBAL, shared.Type());
        MakePrivate(shared, suffix);
        owner.symbols.push_back(shared);
    }
    const Symbol old = user.symbols[replaced];
    // The section may be larger than its one variable: AddressSanitizer pads it.
    const bool hasSection = std::ranges::none_of(
        user.symbols, [&](const Symbol& other) { return other.section == old.section && other.entry.st_value != 0; });
    MakePrivate(user.symbols[replaced], ".unused" + suffix);
    user.symbols.push_back({shared.name,
                            {.st_name = 0,
                             .st_info = static_cast<uint8_t>(ELF64_ST_INFO(STB_GLOBAL, shared.Type())),
                             .st_other = shared.entry.st_other,
                             .st_shndx = SHN_UNDEF,
                             .st_value = 0,
                             .st_size = 0},
                            0});
    for (ObjectFile::Section& section : user.sections) {
        for (Elf64_Rela& relocation : section.relocations) {
            const Symbol& target = user.symbols[ELF64_R_SYM(relocation.r_info)];
            if (ELF64_R_SYM(relocation.r_info) == replaced || (hasSection && target.section == old.section)) {
                relocation.r_info = ELF64_R_INFO(user.symbols.size() - 1, ELF64_R_TYPE(relocation.r_info));
            }
        }
    }
}

// Each object counts its own lines for gcov, and registers its counters with a priority that no program may use.
bool IsForCoverage(std::string_view name)
{
    return name.starts_with("__gcov") || name.starts_with("__llvm_gcov") || name.ends_with("_array.00100") ||
           name == ".init_array.0";
}

// The index of each variable that the linker would not merge, by its name.
std::map<std::string, size_t> FindVariables(const ObjectFile& object)
{
    std::map<std::string, size_t> variables;
    for (size_t index = 0; index < object.symbols.size(); ++index) {
        const Symbol& symbol = object.symbols[index];
        const ObjectFile::Section& section = object.sections[symbol.section];
        if ((symbol.Type() == STT_OBJECT || symbol.Type() == STT_TLS) && !section.IsInGroup() &&
            symbol.name.find(kRecordName) == std::string::npos && !IsForCoverage(symbol.name)) {
            variables[symbol.name] = index;
        }
    }
    return variables;
}

[[noreturn]] void ThrowMismatch(const std::string& record, const std::string& fault)
{
    const std::string name = boost::core::demangle(record.c_str());
    throw std::invalid_argument("the kernel '" + name.substr(0, name.rfind("::")) + "' " + fault +
                                "; keep g_coreType and the macros of the kind of core out of its signature and launch");
}

} // namespace

void MakePrivate(Symbol& symbol, const std::string& suffix)
{
    symbol.name += suffix;
    if (!symbol.IsLocal()) {
        symbol.entry.st_info = ELF64_ST_INFO(STB_WEAK, symbol.Type());
        symbol.entry.st_other = STV_HIDDEN;
    }
}

void DropInitialisers(ObjectFile& object)
{
    for (ObjectFile::Section& section : object.sections) {
        if ((section.header.sh_type == SHT_INIT_ARRAY || section.header.sh_type == SHT_FINI_ARRAY) &&
            !IsForCoverage(section.name)) {
            section.bytes.clear();
            section.relocations.clear();
        }
    }
}

void BindToOwnCode(ObjectFile& object, const std::string& suffix)
{
    for (size_t index = object.symbols.size(); index-- > 0;) {
        if (Symbol offered = object.symbols[index]; IsMergedByName(object, offered)) {
            MakePrivate(object.symbols[index], suffix);
            if (!offered.IsLocal()) {
                offered.entry.st_info = ELF64_ST_INFO(STB_WEAK, offered.Type());
                object.symbols.push_back(offered);
            }
        }
    }
}

void PairHalves(ObjectFile& cube, ObjectFile& vector, const std::string& suffix)
{
    const auto cubeRecords = FindRecords(cube);
    const auto vectorRecords = FindRecords(vector);
    const auto variables = FindVariables(cube);
    for (const auto& [name, index] : FindVariables(vector)) {
        const auto owned = variables.find(name);
        if (owned != variables.end() && vector.sections[vector.symbols[index].section].IsVariable() &&
            cube.symbols[owned->second].entry.st_size == vector.symbols[index].entry.st_size) {
            Share(cube, owned->second, vector, index, suffix);
        }
    }
    for (Symbol& symbol : vector.symbols) {
        if (vector.IsSoleDefinition(symbol) || IsMergedByName(vector, symbol)) {
            MakePrivate(symbol, ".vector" + suffix);
        }
    }
    DropInitialisers(vector);
    for (const auto& [name, index] : cubeRecords) {
        const detail::KernelRecord record = ReadRecord(cube, index);
        const auto twin = vectorRecords.find(name);
        const bool fits =
            twin != vectorRecords.end() && ReadRecord(vector, twin->second).parameterBytes == record.parameterBytes;
        // A tiling key may still give vector cores to a kernel for cube cores.
        if (!fits && (record.kind == KernelKind::Cube || record.kind == KernelKind::MixCubeOnly)) {
            continue;
        }
        if (twin == vectorRecords.end()) {
            ThrowMismatch(name, "runs on vector cores, but is not compiled for them");
        }
        if (!fits) {
            ThrowMismatch(name, "has parameters of different sizes on the two kinds of core");
        }
        Share(vector, twin->second, cube, index, suffix);
    }
    BindToOwnCode(cube, ".cube" + suffix);
}

} // namespace fractile::driver
