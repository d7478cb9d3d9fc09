// Where the columns of a convolution's patch matrix come from.
#pragma once

#include <algorithm>
#include <cstdint>

#include <fractile/isa/moves.hpp>

namespace fractile::units {

// Offsets count elements. Output pixel (y, x) reads image pixel (y * stride + dy, x * stride + dx).
struct PatchColumn {
    int64_t dy = 0;
    int64_t dx = 0;
    int64_t offset = 0;   // of this channel, in the image's first pixel
    int64_t channels = 0; // in each pixel of this group; 0 if the column is past the last
    int64_t run = 0;      // columns from this one on that lie side by side in a pixel
};

inline PatchColumn LocateColumn(const isa::Img2Col& load, int64_t column)
{
    const int64_t c0 = ElementsPerLine(load.elementBits);
    const int64_t taps = int64_t{load.height.filter} * load.width.filter;
    if (column >= taps * load.channels) {
        return {};
    }
    const int64_t group = column / (taps * c0);
    const int64_t channels = std::min(c0, load.channels - group * c0);
    const int64_t tap = column % (taps * c0) / channels;
    const int64_t channel = column % (taps * c0) % channels;
    return {.dy = tap / load.width.filter * load.height.dilation - load.height.padBefore,
            .dx = tap % load.width.filter * load.width.dilation - load.width.padBefore,
            .offset = group * load.height.extent * load.width.extent * c0 + channel,
            .channels = channels,
            .run = channels - channel};
}

} // namespace fractile::units
