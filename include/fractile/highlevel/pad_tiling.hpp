// The tilings of Pad and UnPad.
#pragma once

#include <fractile/highlevel/tiling_struct.hpp>

// Only the first three fields are used here.
// clang-format off
#define FRACTILE_PAD_TILING(Field) \
    Field(uint32_t, srcHeight) Field(uint32_t, srcWidth) Field(uint32_t, srcOriWidth) \
    Field(uint32_t, widthWithoutLastBlock) Field(uint32_t, blocksPerRow) Field(uint32_t, heightTiling) \
    Field(uint32_t, heightFractal) Field(uint32_t, heightFractalTail) Field(uint32_t, mainLoopOffset) \
    Field(uint32_t, tailBlockOffset) Field(uint32_t, tmpBuffer1BlockNum) Field(uint32_t, tmpBuffer1RowNum) \
    Field(uint32_t, tmpBuffer2Offset) Field(uint32_t, widthTiling) Field(uint32_t, widthFractal) \
    Field(uint32_t, widthFractalTail) Field(uint32_t, widthFractalTailAlingned) Field(uint32_t, brcbTiling) \
    Field(uint32_t, brcbFractal) Field(uint32_t, brcbFractalTail) Field(uint32_t, maxRepeatTimes) \
    Field(uint32_t, brcbTilingRepeatTimes) Field(uint32_t, brcbTilingRepeatTimesTail) \
    Field(uint32_t, brcbFractalTailRepeatTimes) Field(uint32_t, brcbFractalTailRepeatTimesTail) \
    Field(uint32_t, reserved)
// clang-format on
FRACTILE_TILING_STRUCT(PadTiling, FRACTILE_PAD_TILING)

// Only the first two fields are used here.
// clang-format off
#define FRACTILE_UNPAD_TILING(Field) \
    Field(uint32_t, srcHeight) Field(uint32_t, srcWidth) Field(uint32_t, tmpBuffer1BlockNum) \
    Field(uint32_t, tmpBuffer1RowNum) Field(uint32_t, tmpBuffer2Offset) Field(uint32_t, widthTiling) \
    Field(uint32_t, widthFractal) Field(uint32_t, widthFractalTail)
// clang-format on
FRACTILE_TILING_STRUCT(UnPadTiling, FRACTILE_UNPAD_TILING)
