// The rates and latencies of each architecture, for the timing model. See docs/reference/timing.md.
//
// Sources, in the vendor's asc-devkit unless another is named:
//   [cube]     the manual's appendix on the theoretical performance of cube instructions
//   [vector]   its appendices on vector and register instructions, whose cycles stand in vector/table/
//   [chip]     the programming guide's pages on architectures 2201 and 3510
//   [guide]    the guide to optimising SIMD operators
//   [copy]     the example 05_best_practices/04_memory_access/data_copy
//   [matmul]   the examples under 05_best_practices/01_matrix_compute
//   [trait]    the example 03_basic_api/02_reg_vector_compute/trait
//   [samples]  cann-samples, 0_Introduction/npu_execution
//   [pto]      the cost model of pto-isa
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include <fractile/arch/table.hpp>

namespace fractile {

// Published, or plain arithmetic on published figures. Rates are bytes in one cycle of one core.
struct PublishedSpeeds {
    double cyclesPerMicrosecond;  // [matmul]
    double gmBytesPerMicrosecond; // of the whole chip; [guide] for 2201, [copy] for 3510
    uint32_t gmRowAlignment;      // [copy]
    uint32_t floatDepthPerCycle;  // along K; other types take a whole 32-byte line; [cube]
    uint32_t l0bRate;             // [cube]

    double l2BytesPerMicrosecond = 5.2e6;    // of the whole chip, for loads or for stores; [copy]
    double l2MixedBytesPerMicrosecond = 7e6; // for both together; [guide]
    uint32_t l2LineBytes = 512;              // what one request reaches; [guide]
    uint32_t l2SectorBytes = 128;            // what one miss brings, from the counts of misses in [copy]
    uint32_t l0aRate = 256;                  // [cube]
    uint32_t vectorRate = 256;               // [vector]
    uint32_t portRate = 128;         // of L1 and L0C, which is taken to hold for GM transfers too; [cube], [chip]
    uint32_t tableRate = 32;         // into the bias table, the fixpipe buffer and the scale buffers; [cube]
    uint32_t startUpCycles = 6;      // of an Mmad, which is taken to hold for on-chip copies too; [pto]
    uint32_t queueDepth = 32;        // of MTE1, which is taken to hold for every pipe; [matmul]
    uint32_t registerWindow = 64;    // register instructions that are under way at once; [guide]
    uint32_t registerIssueWidth = 5; // two loads, two computations and a store; [vector]
    uint32_t slowRegisterCycles = 4; // Exp, Ln, Sqrt and Div take this many or more, in a unit of their own; [vector]
    uint32_t foldLatencies = 3;      // a reduction of whole repeats has 2 to 5 times the latency of Add; [guide]
    uint32_t longDivisionCycles[2] = {289, 386}; // of 64-bit integers, in one register and in two; [trait]
    double dispatchMicroseconds = 0.2;           // [samples]
    double completionMicroseconds = 0.5;         // [samples]
};

// The vendor names these costs but gives no figure. test/device/timing/fit fits them to published times. In cycles,
// unless they are shares or bytes.
struct FittedSpeeds {
    double start;        // before a core's first instruction
    double startOfChip;  // more of it if all the cores start, and in proportion for fewer
    double startOfMixed; // more of it if both kinds of core do; at most the 5 microseconds that CATLASS gives

    double issue;   // scalar work for each instruction
    double library; // more of it for each synchronisation by a queue or the Matmul object
    double access;  // for each scalar load or store

    double latency;   // from the end of an Mmad's or an on-chip copy's work until its results can be used
    double crossCore; // for a flag to reach another core

    double transfer;      // the least that a transfer to or from GM occupies its pipe
    double row;           // for each of its rows, beside the bytes
    double miss;          // for each of its requests that L2 must pass on to GM
    double split;         // for each misaligned row that crosses a line, in a load of a cube core
    double splitStore;    // the same in a store
    double sameLine;      // that a request holds up another core's for the same line of L2
    double sameLineInGm;  // the same, if they bypass L2
    double sameLineShare; // of either, for the requests of vector cores
    double hitLatency;    // of a transfer that L2 serves
    double vectorLatency; // more of it on a vector core
    double missLatency;   // more of it for a miss, while GM is idle
    double crowding;      // the share by which that grows when GM is saturated

    double gmShare;   // of GM's published bandwidth that reads reach
    double writeBack; // what a byte that is written to GM costs, in bytes that are read
    double waste;     // the share of a further aligned piece that a misaligned row moves
    double narrowRow; // the fewest bytes that a row fetches if it bypasses L2

    double vectorStart;     // of a vector instruction or function
    double registerLatency; // from a register instruction to one that needs its result
    double loop;            // to enter a loop in a vector function
    double fence;           // of LocalMemBar, after all before it has ended
};

struct Speeds {
    uint32_t version;
    PublishedSpeeds published;
    FittedSpeeds fitted;
};

// clang-format off
inline constexpr Speeds kSpeeds[] = {
    {2201, {1850, 1.6e6, 512, 4, 128},
     {.start = 964, .startOfChip = 12300, .startOfMixed = 9250, .issue = 6.38, .library = 6.38, .access = 11.4,
      .latency = 52.7, .crossCore = 1260, .transfer = 20.8, .row = 2.52, .miss = 2.58, .split = 12.9,
      .splitStore = 9.29, .sameLine = 0.408, .sameLineInGm = 0.42, .sameLineShare = 0.983, .hitLatency = 14.4,
      .vectorLatency = 221, .missLatency = 217, .crowding = 2.76, .gmShare = 0.907, .writeBack = 1.77, .waste = 1.08,
      .narrowRow = 226, .vectorStart = 24.1, .registerLatency = 0, .loop = 0, .fence = 0}},
    {3510, {1650, 1.6e6, 128, 1, 256},
     {.start = 780, .startOfChip = 2760, .startOfMixed = 809, .issue = 5.21, .library = 9.56, .access = 10.1,
      .latency = 94, .crossCore = 161, .transfer = 39.2, .row = 0.665, .miss = 0.352, .split = 1.44, .splitStore = 21.3,
      .sameLine = 0.101, .sameLineInGm = 0.287, .sameLineShare = 0.395, .hitLatency = 426, .vectorLatency = 43.4,
      .missLatency = 173, .crowding = 8.14, .gmShare = 0.968, .writeBack = 1.18, .waste = 0.152, .narrowRow = 104,
      .vectorStart = 29.8, .registerLatency = 3.58, .loop = 4.89, .fence = 20.4}},
};
// clang-format on

constexpr const Speeds& SpeedsOf(const Architecture& architecture)
{
    for (const Speeds& speeds : kSpeeds) {
        if (speeds.version == architecture.version) {
            return speeds;
        }
    }
    throw std::invalid_argument("the timing model has no speeds for " + std::to_string(architecture.version));
}

} // namespace fractile
