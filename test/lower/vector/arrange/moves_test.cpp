// The calls that fill, gather, transpose and sort, over their types, masks and strides, against the manual's loops.
#include <algorithm>
#include <numeric>

#include "lower/vector/arrange/model.hpp"

namespace fractile::test::arrange {
namespace {

constexpr uint64_t kOffsetsAt = 4096;
constexpr uint64_t kSourceAt = 12288;

TEST_CASE("Brcb fills a block with each element")
{
    ForEachType(Op::Brcb, Form::Repeats, 2, [](DataType type, Dice& dice) {
        const uint32_t bytes = BitsOf(type) / 8;
        const uint64_t repeats = dice(1, 6);
        const classic::Strides strides =
            dice(0, 1) == 0 ? classic::Strides{} : classic::Strides{dice(1, 6), dice(0, 20)};
        Model model(dice.Noise(kModelBytes));
        const auto loop = [&] {
            for (uint64_t index = 0; index < 8 * repeats; ++index) {
                for (uint64_t at = 0; at < 32; at += bytes) {
                    model.Move((index / 8 * strides.repeat + index % 8 * strides.block) * 32 + at,
                               kSourceAt + index * bytes, bytes);
                }
            }
        };
        Compare(model, dice, loop,
                [&] { classic::BroadcastToBlocks("call", At(0, type), At(kSourceAt, type), repeats, strides); });
    });
}

TEST_CASE("CreateVecIndex adds the number of each lane to its first value, and rounds once")
{
    for (const Form form : {Form::Count, Form::Repeats}) {
        ForEachType(Op::CreateVecIndex, form, 2, [=](DataType type, Dice& dice) {
            Walk walk(dice, form, type);
            walk.SeparateLanes();
            const uint64_t first = IsInteger(type) ? dice(-100, 100) : Encode(type, dice(-9000, 9000) / 3.0);
            Model model(dice.Noise(kModelBytes));
            const auto loop = [&] {
                walk.ForEachLane([&](uint64_t repeat, uint64_t lane) {
                    const uint64_t number = repeat * walk.width + lane;
                    model.Put(walk.OffsetOf(repeat, lane), walk.bytes,
                              {IsInteger(type) ? first + number : Encode(type, double{Decode(type, first)} + number)});
                });
            };
            Compare(model, dice, loop,
                    [&] { classic::FillWithRamp("call", At(0, type), first, walk.Prepare(), walk.strides); });
        });
    }
}

// A lane that takes no part keeps the noise, which points far outside UB.
void CheckByOffsets(Op op, Form form)
{
    ForEachType(op, form, 2, [=](DataType type, Dice& dice) {
        Walk walk(dice, form, type, 3);
        walk.strides.block = 1;
        walk.SeparateLanes();
        const uint64_t base = uint64_t{walk.bytes} * dice(0, 9);
        const int spacing = dice(0, 2);
        Model model(dice.Noise(kModelBytes));
        walk.ForEachLane([&](uint64_t repeat, uint64_t lane) {
            const uint64_t number = repeat * walk.width + lane;
            model.Plant(kOffsetsAt + 4 * number, 4, walk.bytes * (spacing != 0 ? spacing * number : dice(0, 700)));
        });
        const auto loop = [&] {
            std::vector<bool> isTaken(kModelBytes);
            walk.ForEachLane([&](uint64_t repeat, uint64_t lane) {
                const uint64_t far =
                    kSourceAt + base + model.GetUnspoilt(kOffsetsAt + 4 * (repeat * walk.width + lane), 4);
                const uint64_t near = walk.OffsetOf(repeat, lane);
                op == Op::Gather ? model.Move(near, far, walk.bytes)
                : isTaken[far]   ? model.Ruin(far, walk.bytes)
                                 : model.Move(far, near, walk.bytes);
                isTaken[far] = true;
            });
        };
        Compare(model, dice, loop, [&] {
            const View offsets = At(kOffsetsAt, DataType::UInt32);
            op == Op::Gather ? classic::GatherElements("call", At(0, type), At(kSourceAt, type), offsets, base,
                                                       walk.Prepare(), walk.strides.repeat)
                             : classic::ScatterElements("call", At(kSourceAt, type), At(0, type), offsets, base,
                                                        walk.Prepare(), walk.strides.repeat);
        });
    });
}

TEST_CASE("Gather and Scatter follow byte offsets, and an element that is scattered to twice is undefined")
{
    for (const Form form : {Form::Count, Form::Repeats}) {
        CheckByOffsets(Op::Gather, form);
        CheckByOffsets(Op::Scatter, form);
    }
}

TEST_CASE("Gatherb follows one offset for each block")
{
    ForEachType(Op::Gatherb, Form::Repeats, 1, [](DataType type, Dice& dice) {
        const uint64_t repeats = dice(1, 4);
        const classic::Strides strides{dice(0, 2), dice(16, 20)};
        Model model(dice.Noise(kModelBytes));
        for (uint64_t block = 0; block < 8 * repeats; ++block) {
            model.Plant(kOffsetsAt + 4 * block, 4, uint64_t{32} * dice(0, 99));
        }
        const auto loop = [&] {
            for (uint64_t at = 0; at < 256 * repeats; at += 8) {
                const uint64_t block = at / 256 * strides.repeat + at / 32 % 8 * std::max<int64_t>(strides.block, 1);
                model.Move(block * 32 + at % 32, kSourceAt + model.GetUnspoilt(kOffsetsAt + at / 32 * 4, 4) + at % 32,
                           8);
            }
        };
        Compare(model, dice, loop, [&] {
            classic::GatherBlocks("call", At(0, type), At(kSourceAt, type), At(kOffsetsAt, DataType::UInt32), repeats,
                                  strides);
        });
    });
}

TEST_CASE("BilinearInterpolation sums weighted blocks, and rounds each product and sum")
{
    ForEachType(Op::BilinearInterpolation, Form::Repeats, 4, [](DataType type, Dice& dice) {
        constexpr uint64_t kWeightsAt = 5120;
        constexpr uint64_t kScratchAt = 6144;
        const auto rows = static_cast<uint64_t>(dice(1, 3));
        const auto terms = static_cast<uint64_t>(dice(1, 3));
        const bool forEachBlock = dice(0, 1) == 0;
        const uint64_t lanes = dice(1, 128);
        const int64_t blockStride = dice(1, 2);
        const int64_t rowStep = int64_t{16} * dice(16, 20);
        const uint64_t scratchBytes =
            IsOn3510() ? 0 : rows * terms * 256 + Up(rows * terms * (forEachBlock ? 8 : 1), 8) * 32;
        Model model(dice.Noise(kModelBytes));
        for (uint64_t index = 0; index < 512; ++index) {
            model.Plant(kOffsetsAt + index / 4 * 4, 4, uint64_t{32} * dice(0, 31));
            model.Plant(kWeightsAt + 2 * index, 2, Encode(type, dice(-20, 20) / 7.0));
            model.Plant(kSourceAt + 2 * index, 2, Encode(type, dice(-900, 900) / 7.0));
        }
        const auto loop = [&] {
            model.Ruin(kScratchAt, scratchBytes);
            for (uint64_t number = 0; number < rows * lanes; ++number) {
                const uint64_t lane = number % lanes;
                Value sum;
                for (uint64_t term = number / lanes * terms; term < (number / lanes + 1) * terms; ++term) {
                    const uint64_t block = 8 * term + lane / 16;
                    const Value x =
                        model.Get(kSourceAt + model.GetUnspoilt(kOffsetsAt + 4 * block, 4) + lane % 16 * 2, 2);
                    const Value weight = model.Get(kWeightsAt + 2 * (forEachBlock ? block : term), 2);
                    const uint64_t product = Encode(type, double{Decode(type, x.bits)} * Decode(type, weight.bits));
                    sum = {term % terms == 0 ? product
                                             : Encode(type, double{Decode(type, sum.bits)} + Decode(type, product)),
                           sum.isSpoilt || x.isSpoilt || weight.isSpoilt};
                }
                model.Put(number / lanes * rowStep * 2 + lane / 16 * blockStride * 32 + lane % 16 * 2, 2, sum);
            }
        };
        Compare(model, dice, loop, [&] {
            classic::Interpolate(
                "call", At(0, type), At(kSourceAt, type), At(kOffsetsAt, DataType::UInt32), At(kWeightsAt, type),
                At(kScratchAt, DataType::UInt8, scratchBytes),
                {lanes, static_cast<int64_t>(terms), forEachBlock, blockStride, rowStep, static_cast<int64_t>(rows)});
        });
    });
}

TEST_CASE("GatherMask keeps the elements that a pattern or a tensor of bits names, and counts them")
{
    ForEachType(Op::GatherMask, Form::Repeats, 4, [](DataType type, Dice& dice) {
        const uint32_t bytes = BitsOf(type) / 8;
        const View bits = At(kOffsetsAt, DataType::UInt8);
        const int pattern = std::max(dice(-5, 7), 0);
        const classic::Sieve sieve{pattern == 0 ? &bits : nullptr, pattern,   dice(0, 1) == 0, dice(1, 200), dice(1, 4),
                                   {dice(0, 2), dice(0, 12)},      dice(0, 2)};
        Model model(dice.Noise(kModelBytes));
        uint64_t kept = 0;
        const auto loop = [&] {
            kept = 0;
            for (int64_t repeat = 0; repeat < sieve.repeats; ++repeat) {
                for (int64_t lane = 0; lane < (sieve.isCounted ? sieve.count : 256 / bytes); ++lane) {
                    const uint64_t byte = kOffsetsAt + repeat * sieve.bitsRepeatStride * 32 + lane / 8;
                    const uint64_t block =
                        repeat * sieve.srcStrides.repeat + lane * bytes / 32 * sieve.srcStrides.block;
                    if (pattern == 0   ? (model.GetUnspoilt(byte, 1) >> lane % 8 & 1) != 0
                        : pattern <= 2 ? lane % 2 == pattern - 1
                                       : pattern == 7 || lane % 4 == pattern - 3) {
                        model.Move(kept++ * bytes, kSourceAt + block * 32 + lane * bytes % 32, bytes);
                    }
                }
            }
        };
        Compare(model, dice, loop,
                [&] { CHECK(classic::CompactAndCount("call", At(0, type), At(kSourceAt, type), sieve) == kept); });
    });
}

TEST_CASE("TransDataTo5HD turns 16 blocks from anywhere, and steps before a single repeat")
{
    ForEachType(Op::TransDataTo5HD, Form::Repeats, 2, [](DataType type, Dice& dice) {
        const uint32_t bytes = BitsOf(type) / 8;
        const classic::BlockLists lists{bytes, dice(1, 3), dice(1, 2), dice(0, 9), dice(0, 1) == 0, dice(0, 1) == 0};
        uint64_t dst[16];
        uint64_t src[16];
        for (uint64_t block = 0; block < 16; ++block) {
            dst[block] = block * 7 % 16 * 6 * 32;
            src[block] = kSourceAt + uint64_t{32} * dice(0, 99);
        }
        Model model(dice.Noise(kModelBytes));
        const auto loop = [&] {
            for (int64_t step = lists.repeats == 1 ? 1 : 0; step < std::max<int64_t>(lists.repeats, 2); ++step) {
                for (uint64_t index = 0; index < (bytes == 4 ? 128 : 256); ++index) {
                    const uint64_t row = index % 16;
                    const uint64_t column = index / 16;
                    const uint64_t to =
                        bytes == 4 ? dst[2 * column + row / 8] + row % 8 * 4 : dst[column] + row * bytes;
                    model.Move(to + step * lists.dstRepeatStride * 32 + (bytes == 1 && lists.dstHighHalf ? 16 : 0),
                               src[row] + column * bytes + step * lists.srcRepeatStride * 32 +
                                   (bytes == 1 && lists.srcHighHalf ? 16 : 0),
                               bytes);
                }
            }
        };
        Compare(model, dice, loop, [&] { classic::TransposeBlocks("call", dst, src, lists); });
    });
}

TEST_CASE("Transpose turns a square, also in place, and moves the channels of images")
{
    ForEachType(Op::Transpose, Form::Count, 1, [](DataType type, Dice& dice) {
        const uint64_t src = dice(0, 1) * kSourceAt;
        Model model(dice.Noise(kModelBytes));
        const auto loop = [&] {
            for (uint64_t index = 0; index < 256; ++index) {
                model.Move(2 * index, src + 2 * (index % 16 * 16 + index / 16), 2);
            }
        };
        Compare(model, dice, loop, [&] { classic::TransposeSquare("call", At(0, type), At(src, type)); });
    });
    ForEachType(Op::TransposeWithParams, Form::Count, 1, [](DataType type, Dice& dice) {
        using Change = classic::Images::Change;
        constexpr uint64_t kImagesAt = 2560;
        constexpr uint64_t kScratchAt = 5120;
        const uint32_t bytes = std::max(BitsOf(type) / 8, 1U);
        const bool toLast = dice(0, 1) == 0;
        const int64_t channels = dice(1, bytes == 1 ? 6 : toLast ? 19 : 13);
        const classic::Images images{toLast ? Change::ToChannelsLast : Change::ToChannelsFirst,
                                     dice(1, 2),
                                     channels,
                                     dice(1, 2),
                                     32 / bytes,
                                     bytes};
        const uint64_t pixels = images.height * images.width;
        const uint64_t scratchBytes = (toLast ? channels + 2 : 2 * channels + 1) * (bytes == 1 ? 32 : 16) * 32;
        Model model(dice.Noise(kModelBytes));
        const auto loop = [&] {
            model.Ruin(kScratchAt, scratchBytes);
            for (uint64_t first = 0; first < images.count * channels * pixels; ++first) {
                const uint64_t inImage = first % (channels * pixels);
                const uint64_t last = first - inImage + inImage % pixels * channels + inImage / pixels;
                model.Move((toLast ? last : first) * bytes, kImagesAt + (toLast ? first : last) * bytes, bytes);
            }
        };
        Compare(model, dice, loop, [&] {
            classic::TransposeImages("call", At(0, type), At(kImagesAt, type),
                                     At(kScratchAt, DataType::UInt8, scratchBytes), images);
        });
    });
}

TEST_CASE("Interleave alternates two tensors, and DeInterleave parts one or two")
{
    ForEachType(Op::Interleave, Form::Count, 3, [](DataType type, Dice& dice) {
        constexpr uint64_t kApart = 2048;
        const uint32_t bytes = BitsOf(type) / 8;
        const uint64_t count = uint64_t{2} * dice(1, 90);
        const int pieces = dice(0, 2); // to part, if any
        Model model(dice.Noise(kModelBytes));
        const auto loop = [&] {
            for (uint64_t index = 0; index < (pieces == 1 ? 1 : 2) * count; ++index) {
                const uint64_t mixed = index / count * kApart + index % count * bytes;
                const uint64_t parted = kSourceAt + index % 2 * kApart + index / 2 * bytes;
                pieces == 0 ? model.Move(mixed, parted, bytes) : model.Move(parted, mixed, bytes);
            }
        };
        Compare(model, dice, loop, [&] {
            const View second = At(kApart, type);
            const View even = At(kSourceAt, type);
            const View odd = At(kSourceAt + kApart, type);
            pieces == 0
                ? classic::InterleaveTensors("call", At(0, type), second, even, odd, count)
                : classic::DeinterleaveTensors("call", even, odd, At(0, type), pieces == 2 ? &second : nullptr, count);
        });
    });
}

TEST_CASE("Sort32 is stable and descending, and one doubtful score spoils its 32 records")
{
    ForEachType(Op::Sort32, Form::Repeats, 4, [](DataType type, Dice& dice) {
        const uint32_t bytes = BitsOf(type) / 8;
        const uint64_t repeats = dice(1, 4);
        Model model(dice.Noise(kModelBytes));
        for (uint64_t index = 0; index < 32 * repeats; ++index) {
            model.Plant(kSourceAt + index * bytes, bytes, Encode(type, dice(0, 9) * (dice(0, 1) - 0.5)));
        }
        const auto scoreOf = [&](uint64_t index) { return model.Get(kSourceAt + index * bytes, bytes); };
        const auto loop = [&] {
            for (uint64_t first = 0; first < 32 * repeats; first += 32) {
                std::vector<uint64_t> order(32);
                std::iota(order.begin(), order.end(), first);
                std::ranges::stable_sort(order, std::greater(), [&](uint64_t index) {
                    return Decode(type, model.GetUnspoilt(kSourceAt + index * bytes, bytes));
                });
                const bool isAnySpoilt =
                    std::ranges::count_if(order, [&](uint64_t index) { return scoreOf(index).isSpoilt; }) != 0;
                for (uint64_t place = 0; place < 32; ++place) {
                    const Value index = model.Get(kOffsetsAt + 4 * order[place], 4);
                    model.Put(8 * (first + place), 4, {scoreOf(order[place]).bits, isAnySpoilt});
                    model.Put(8 * (first + place) + 4, 4, {index.bits, isAnySpoilt || index.isSpoilt});
                }
            }
        };
        Compare(model, dice, loop, [&] {
            classic::SortRecords("call", At(0, type), At(kSourceAt, type), At(kOffsetsAt, DataType::UInt32), repeats);
        });
    });
}

TEST_CASE("MrgSort is a stable sort of its lists, which it may cut short where the first one ends")
{
    ForEachType(Op::MrgSort, Form::Repeats, 8, [](DataType type, Dice& dice) {
        const int repeats = dice(0, 2) == 0 ? dice(2, 3) : 1;
        const int lists = repeats > 1 ? 4 : dice(2, 4);
        classic::SortedLists sorted{{}, {}, (1 << lists) - 1, repeats == 1 && dice(0, 1) == 0, repeats};
        Model model(dice.Noise(kModelBytes));
        struct Record {
            uint64_t offset;
            int score, list;
            bool isLast;
        };
        std::vector<std::vector<Record>> records(repeats);
        uint64_t next = kSourceAt + 8;
        for (int index = 0; index < repeats * lists; ++index) {
            if (index < lists) {
                sorted.lists[index] = At(next, type);
                sorted.lengths[index] = repeats > 1 && index > 0 ? sorted.lengths[0] : dice(1, 30);
            }
            for (int left = static_cast<int>(sorted.lengths[index % lists]), score = 9; left > 0; --left, next += 8) {
                model.Plant(next, 4, Encode(type, score -= dice(0, 2)));
                records[index / lists].push_back({next, score, index % lists, left == 1});
            }
        }
        uint64_t taken = 0;
        const auto loop = [&] {
            uint64_t place = taken = 0;
            for (std::vector<Record> merged : records) {
                for (const Record& record : merged) {
                    model.GetUnspoilt(record.offset, 8);
                }
                std::ranges::stable_sort(merged, std::greater(), &Record::score);
                for (const Record& record : merged) {
                    model.Put(place, 4, {model.GetUnspoilt(record.offset, 4)});
                    model.Move(place + 4, record.offset + 4, 4);
                    place += 8;
                    taken += uint64_t{1} << 16 * record.list;
                    if (record.isLast && sorted.stopsWhenOneEnds) {
                        return;
                    }
                }
            }
        };
        Compare(model, dice, loop, [&] {
            classic::MergeRecords("call", At(0, type), sorted);
            if (sorted.stopsWhenOneEnds) {
                CHECK(classic::ReadResult("get", isa::ResultRegister::Kind::Merged, classic::Ordering::ByCompiler) ==
                      taken);
            }
        });
    });
}

} // namespace
} // namespace fractile::test::arrange
