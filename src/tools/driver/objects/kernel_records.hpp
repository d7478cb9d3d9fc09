// The record that each kernel leaves in its object file, and the kind of core that an unmarked kernel's calls imply.
#pragma once

#include <map>

#include <fractile/runtime/launch.hpp>

#include "tools/driver/objects/object_file.hpp"

namespace fractile::driver {

// Whether this mangled name is that of a kernel's record.
bool NamesRecord(std::string_view symbol);

// The index of each record's symbol, by its name. A kernel has one name in the objects of both kinds of core.
std::map<std::string, size_t> FindRecords(const ObjectFile& object);

detail::KernelRecord ReadRecord(const ObjectFile& object, size_t symbol);

// Gives each unmarked kernel its kind. The two may be one object.
void InferKinds(ObjectFile& cube, ObjectFile& vector);

} // namespace fractile::driver
