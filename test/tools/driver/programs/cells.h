// Each core adds to its own cell, so the cells tell which cores ran.
#pragma once

#include "acl/acl.h"

#include <fractile/ops/indices.hpp>

constexpr int kCubeCell = 0;
constexpr int kVectorCell = 8;

__aicore__ inline void Mark(__gm__ int* cells, int amount)
{
    if ASCEND_IS_AIC {
        cells[kCubeCell + AscendC::GetBlockIdx()] += amount;
    }
    if constexpr (g_coreType == AscendC::AIV) {
        cells[kVectorCell + AscendC::GetBlockIdx()] += amount;
    }
}

constexpr int kCells = 16;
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
    std::vector<int> seen(kCells);
    aclrtSynchronizeStream(nullptr);
    aclrtMemcpy(seen.data(), sizeof(int) * kCells, cells, sizeof(int) * kCells, ACL_MEMCPY_DEVICE_TO_HOST);
    aclrtMemset(cells, sizeof(int) * kCells, 0, sizeof(int) * kCells);
    cubes.insert(cubes.end(), vectors.begin(), vectors.end());
    Expect(seen == cubes, line);
}

inline void StartCells()
{
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtMalloc(reinterpret_cast<void**>(&cells), sizeof(int) * kCells, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(cells, sizeof(int) * kCells, 0, sizeof(int) * kCells);
}

inline int EndCells()
{
    aclrtFree(cells);
    aclFinalize();
    std::puts(failures == 0 ? "PASS" : "FAIL");
    return failures == 0 ? 0 : 1;
}
