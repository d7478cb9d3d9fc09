// What the host's copies and fills do with unwritten GM.
#pragma once

#include "host/allocations.hpp"

namespace fractile::host {

void MarkWritten(Host& host, const Rows& rows, const Place& place);

// Within GM unwritten bytes travel with the copy. To the host they are a warning, since a program may copy a padded
// result whole and use only part of it.
void FollowUnwritten(Call& call, const report::Site* site, const Rows& dst, const Place& to, const Rows& src,
                     const Place& from);

} // namespace fractile::host
