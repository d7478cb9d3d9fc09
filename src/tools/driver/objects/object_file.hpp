// The sections, symbols and relocations of a 64-bit ELF object file, for editing.
#pragma once

#include <elf.h>

#include <set>
#include <vector>

#include "tools/driver/files.hpp"

namespace fractile::driver {

class ObjectFile {
public:
    struct Symbol {
        std::string name;
        Elf64_Sym entry;
        uint32_t section; // 0 if it lies in none

        bool IsLocal() const { return ELF64_ST_BIND(entry.st_info) == STB_LOCAL; }
        int Type() const { return ELF64_ST_TYPE(entry.st_info); }
    };

    struct Section {
        std::string name;
        Elf64_Shdr header;
        std::string bytes;
        std::vector<Elf64_Rela> relocations; // of these bytes

        // .data.rel.ro is writable only for the loader, which fills in addresses.
        bool IsVariable() const { return (header.sh_flags & SHF_WRITE) != 0 && !name.starts_with(".data.rel.ro"); }
        bool IsInGroup() const { return (header.sh_flags & SHF_GROUP) != 0; }
    };

    explicit ObjectFile(const Path& path);
    void Save(const Path& path);

    // Whether the linker takes just one definition of this defined symbol, and refuses a second.
    bool IsSoleDefinition(const Symbol& symbol) const
    {
        return symbol.section != 0 && !symbol.IsLocal() && !sections[symbol.section].IsInGroup();
    }

    // These symbols, and all that the relocations of their sections lead to.
    std::set<size_t> ReachedFrom(std::vector<size_t> starts) const;

    std::vector<Symbol> symbols; // only global ones may be added
    std::vector<Section> sections;
};

} // namespace fractile::driver
