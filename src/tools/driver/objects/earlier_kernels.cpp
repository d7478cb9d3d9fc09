// The new object owns the host's code and all variables. The rest of the earlier one is linked too, but never runs.
#include "tools/driver/objects/earlier_kernels.hpp"

#include <algorithm>
#include <map>

#include "tools/driver/objects/halves.hpp"

namespace fractile::driver {
namespace {

using Symbol = ObjectFile::Symbol;

// A mangled name has each of its parts after its length.
bool Names(const std::string& symbol, const std::string& name)
{
    return symbol == name || symbol.find(std::to_string(name.size()) + name) != std::string::npos;
}

std::map<std::string, size_t> DefinitionsOf(const ObjectFile& object)
{
    std::map<std::string, size_t> definitions;
    for (size_t index = 0; index < object.symbols.size(); ++index) {
        if (object.symbols[index].section != 0) {
            definitions[object.symbols[index].name] = index;
        }
    }
    return definitions;
}

// Whether these kernels reach a variable of which the host's code would have another copy.
bool SharesVariable(const ObjectFile& earlier, const std::vector<size_t>& kernels, const ObjectFile& host)
{
    const std::map<std::string, size_t> old = DefinitionsOf(earlier);
    std::set<size_t> reached;
    for (const size_t symbol : earlier.ReachedFrom(kernels)) {
        reached.insert(earlier.symbols[symbol].section);
    }
    const std::map<std::string, size_t> fresh = DefinitionsOf(host);
    for (const Symbol& symbol : earlier.symbols) {
        const ObjectFile::Section& section = earlier.sections[symbol.section];
        if (!reached.contains(symbol.section) || !section.IsVariable() || symbol.Type() == STT_SECTION) {
            continue;
        }
        // Two kinds of variable are safe. One is a function's static (_ZZ) that the host lacks, which initialises
        // itself. The other is an inline variable, which the linker merges, unless it has a guard (_ZGV) and so needs
        // an initialiser to run.
        const std::string name = symbol.name.substr(0, symbol.name.find('.', 3));
        const bool isStatic = name.starts_with("_ZZ") || name.starts_with("_ZGVZ");
        const bool isGuarded =
            old.contains("_ZGV" + (name.starts_with("_Z") ? name.substr(2) : std::to_string(name.size()) + name));
        if (section.IsInGroup() ? !isStatic && isGuarded : !isStatic || fresh.contains(name)) {
            return true;
        }
    }
    return false;
}

} // namespace

bool ExportOnlyKernels(ObjectFile& earlier, const ObjectFile& host, const std::vector<std::string>& kernelNames)
{
    const std::map<std::string, size_t> old = DefinitionsOf(earlier);
    std::vector<size_t> kernels;
    for (const Symbol& symbol : host.symbols) {
        const auto found = old.find(symbol.name);
        const bool isKernel = std::ranges::any_of(kernelNames, [&](auto& name) { return Names(symbol.name, name); });
        if (symbol.section != 0 || !isKernel) {
            continue;
        }
        if (found == old.end() || earlier.symbols[found->second].IsLocal()) {
            return false;
        }
        kernels.push_back(found->second);
    }

    if (SharesVariable(earlier, kernels, host)) {
        return false;
    }
    for (size_t index = 0; index < earlier.symbols.size(); ++index) {
        if (earlier.IsSoleDefinition(earlier.symbols[index]) && std::ranges::count(kernels, index) == 0) {
            MakePrivate(earlier.symbols[index], ".0");
        }
    }
    DropInitialisers(earlier);
    return true;
}

} // namespace fractile::driver
