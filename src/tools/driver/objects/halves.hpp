// Lets code for both kinds of core live in one program, although its functions have the same names.
#pragma once

#include "tools/driver/objects/object_file.hpp"

namespace fractile::driver {

// Adds a suffix to a symbol's name, and hides it, so that no other object refers to it or clashes with it.
void MakePrivate(ObjectFile::Symbol& symbol, const std::string& suffix);

// For an object whose variables another one constructs and destroys.
void DropInitialisers(ObjectFile& object);

// The linker keeps one body of each inline function. After this the object calls its own, and still exports them for
// others. `suffix` is unique to the object.
void BindToOwnCode(ObjectFile& object, const std::string& suffix);

// Prepares two compilations of one source for linking. The first keeps the host's code, the cube's code and the
// variables; the second supplies the vector cores' code. Throws if a kernel's two halves do not match.
void PairHalves(ObjectFile& cube, ObjectFile& vector, const std::string& suffix);

} // namespace fractile::driver
