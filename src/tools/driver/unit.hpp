// Compiles one source in the dialect, for each kind of core that its kernels need.
#pragma once

#include "tools/driver/compiler.hpp"
#include "tools/driver/reuse.hpp"
#include "tools/driver/rewrite/definitions.hpp"
#include "tools/driver/rewrite/rewrite.hpp"

namespace fractile::driver {

enum class Product : uint8_t { Dependencies, Rewritten, Syntax, Assembly, Object };

struct UnitRequest {
    std::string source;
    uint32_t architecture;
    Words flags;
    Words dependencyFlags = {}; // -MD and its kin
    Product product = Product::Object;
    Path output = {}; // for Assembly and Object
    Path scratch = {};
    Reuse* reuse = nullptr; // for an Object. If it finds the whole program, nothing is compiled
    std::vector<Redefinition> redefinitions = {};
};

// If the object only declares its kernels, this file in `scratch` holds them, and must be linked after it.
inline constexpr const char* kEarlierKernels = "earlier.o";

// For Dependencies and Rewritten, the result's text is the product. Messages go to standard error; throws CompileError
// if it fails.
Rewritten CompileUnit(Compiler& compiler, const UnitRequest& request);

// Throws CompileError, after an error for each use, if device code uses what the vendor's compiler lacks.
void RequirePortable(Compiler& compiler, const UnitRequest& request);

} // namespace fractile::driver
