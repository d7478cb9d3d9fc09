// Checks, loads and stores matrices with padded rows.
#include "lower/highlevel/networks/rows.hpp"

#include "lower/highlevel/networks/scratch_sizes.hpp"

namespace fractile::highlevel::networks {

bool AreRowsOf(const char* call, const View& tensor, const Rows& rows, const char* stored, const char* live)
{
    if (rows.stored == 0) {
        return Reject("{}: {} is 0; a row has at least one block, and a tiling must be filled on the host", call,
                      stored);
    }
    return IsMultiple(call, stored, rows.stored, ElementsInBlock(tensor)) &&
           InRange(call, live, rows.live, 1, rows.stored);
}

bool IsBasicBlockIf(bool isClaimed, const char* call, int64_t rows, int64_t columns, int64_t leastColumns)
{
    return !isClaimed || IsBasicBlock(rows, columns, leastColumns) ||
           Reject("{}: isBasicBlock is set for {} rows of {}; it needs a multiple of 8 rows, of a multiple of 64 "
                  "elements from {} to 1984",
                  call, rows, columns, leastColumns);
}

Array LoadRows(Routine& routine, const char* name, const View& tensor, const Rows& rows)
{
    return routine.Load(name, tensor, {rows.count, rows.live}, {{rows.stored, 1}}).AsFloat();
}

void StoreRows(Routine& routine, const char* name, const View& tensor, const Array& live, const Rows& rows)
{
    routine.Store(name, tensor, live.Reshaped({rows.count, rows.live}), {{rows.stored, 1}});
    if (rows.live < rows.stored) {
        routine.Store(name, tensor, routine.Number(tensor.type, 0).BroadcastTo({rows.count, rows.stored - rows.live}),
                      {{rows.stored, 1}, rows.live});
    }
}

} // namespace fractile::highlevel::networks
