// Matrices whose rows are padded to whole blocks.
#pragma once

#include "lower/highlevel/routine.hpp"

namespace fractile::highlevel::networks {

struct Rows {
    int64_t count;
    int64_t stored; // elements of a row, with its padding
    int64_t live;   // those that hold data
};

// Each gives a finding, and false, unless what its name says is so. `stored` and `live` name the caller's fields.
bool AreRowsOf(const char* call, const View& tensor, const Rows& rows, const char* stored, const char* live);
bool IsBasicBlockIf(bool isClaimed, const char* call, int64_t rows, int64_t columns, int64_t leastColumns = 64);

// The live columns, in float.
Array LoadRows(Routine& routine, const char* name, const View& tensor, const Rows& rows);

// The padding becomes zero, which is what a device makes of the zeros that the manual asks for in the inputs' padding.
void StoreRows(Routine& routine, const char* name, const View& tensor, const Array& live, const Rows& rows);

} // namespace fractile::highlevel::networks
