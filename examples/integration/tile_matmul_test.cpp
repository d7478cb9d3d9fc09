// A unit test of a kernel, in plain C++ with doctest.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <fractile/runtime/findings.hpp>

#include "../host.hpp"
#include "tile_matmul.hpp"

// [tests]
TEST_CASE("a ragged product is right, and draws no finding")
{
    const example::Device device;
    const example::Buffer<half> a(std::vector<half>(20 * 50, 2.0F));
    const example::Buffer<half> b(std::vector<half>(50 * 30, 0.25F));
    const example::Buffer<float> c(20 * 30);

    const fractile::FindingCapture findings;
    fractile::Launch(fractile::KernelKind::Cube, 1, [&] { TileMatmul(c.Data(), a.Data(), b.Data(), 20, 30, 50); });
    CHECK(aclrtSynchronizeDevice() == ACL_SUCCESS);
    CHECK(findings.Text() == "");
    CHECK(c.Download() == std::vector<float>(20 * 30, 25.0F));
}
// [/tests]

TEST_CASE("a result that does not fit is a finding at the kernel's line")
{
    const example::Device device;
    const example::Buffer<half> input(16 * 16);
    const example::Buffer<float> c(16);

    const fractile::FindingCapture findings;
    fractile::Launch(fractile::KernelKind::Cube, 1,
                     [&] { TileMatmul(c.Data(), input.Data(), input.Data(), 16, 16, 16); });
    REQUIRE(findings.Count(fractile::FindingKind::Bounds) == 1);
    CHECK(findings.Findings()[0].where.file.find("tile_matmul.hpp") != std::string::npos);
}
