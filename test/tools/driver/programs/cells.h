// Each core adds to its own cell, so the cells tell which cores ran.
#pragma once

#include "acl/acl.h"

#include <fractile/ops/indices.hpp>

constexpr int kCubeCell = 0;
constexpr int kVectorCell = 8;

// Each lies in a line of the data cache of its own.
constexpr int64_t Cell(int64_t index) { return 16 * index; }

__aicore__ inline void Mark(__gm__ int* cells, int amount)
{
    if ASCEND_IS_AIC {
        cells[Cell(kCubeCell + AscendC::GetBlockIdx())] += amount;
    }
    if constexpr (g_coreType == AscendC::AIV) {
        cells[Cell(kVectorCell + AscendC::GetBlockIdx())] += amount;
    }
}

constexpr int kCells = 16;
constexpr size_t kCellsBytes = sizeof(int) * Cell(kCells);
inline int* cells = nullptr;
inline int failures = 0;

inline void Expect(bool holds, int line = __builtin_LINE())
{
    if (!holds) {
        std::printf("line %d is wrong\n", line);
        ++failures;
    }
}

inline void ExpectCells(std::vector<int> cubes, std::vector<int> vectors, int line = __builtin_LINE())
{
    cubes.resize(kVectorCell);
    vectors.resize(kCells - kVectorCell);
    std::vector<int> seen(Cell(kCells));
    aclrtSynchronizeStream(nullptr);
    aclrtMemcpy(seen.data(), kCellsBytes, cells, kCellsBytes, ACL_MEMCPY_DEVICE_TO_HOST);
    aclrtMemset(cells, kCellsBytes, 0, kCellsBytes);
    cubes.insert(cubes.end(), vectors.begin(), vectors.end());
    for (int index = 0; index < kCells; ++index) {
        Expect(seen[Cell(index)] == cubes[index], line);
    }
}

inline void StartCells()
{
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtMalloc(reinterpret_cast<void**>(&cells), kCellsBytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(cells, kCellsBytes, 0, kCellsBytes);
}

inline int EndCells()
{
    aclrtFree(cells);
    aclFinalize();
    std::puts(failures == 0 ? "PASS" : "FAIL");
    return failures == 0 ? 0 : 1;
}
