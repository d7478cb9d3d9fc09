// Which declarations of a unit device code can use here, but not on a card.
#pragma once

#include <set>

#include <fractile/arch/table.hpp>

#include "tools/driver/compiler.hpp"
#include "tools/driver/portable/outline.hpp"

namespace fractile::driver {

// What FRACTILE_ONLY stands for while a unit is checked.
inline constexpr std::string_view kExtensionLiteral = "\"fractile-extension\"";

// The names that each of our headers has on the card.
class PortableNames {
public:
    // Preprocesses <fractile/algebra.hpp> and <fractile/kernel.hpp> as they would be after the vendor's headers.
    PortableNames(Compiler& compiler, const Path& includes);

    bool Has(const Tokens& tokens, TokenIndex name) const;

private:
    std::set<std::string> names_;
};

struct Extension {
    const Declared* declared;
    std::string name; // as a use of it spells it; empty for an operator
    std::string complaint;
};

// Ours are: all that is in namespace `fractile`, and all that the algebra and the kernel layer add to the vendor's
// namespaces, unless it is portable; and whatever has FRACTILE_ONLY. Beside these come the Tensor API's operations
// on a chip for which the vendor has none, and the user's host functions.
std::vector<Extension> ExtensionsIn(const Tokens& tokens, const std::vector<Declared>& outline,
                                    const PortableNames& portable, const Architecture& architecture);

std::string ComplaintAbout(std::string_view ourName);

} // namespace fractile::driver
