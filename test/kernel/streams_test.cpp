// The layer adds nothing at run time: each core is issued the same instructions as by a hand-written kernel, with
// every field the same. The launches are those of streams.asc, as device/mutation/run.sh has recorded them.
#include <doctest/doctest.h>

#include <cstdlib>

#include <fmt/format.h>

#include "device/mutation/program.hpp"

namespace fractile::mutation {
namespace {

// Instructions are plain data with no operator==.
std::string BytesOf(Action action)
{
    const auto bytes = [](auto& instruction) {
#if __has_builtin(__builtin_clear_padding)
        __builtin_clear_padding(&instruction);
#endif
        return std::string(reinterpret_cast<const char*>(&instruction), sizeof instruction);
    };
    return std::to_string(action.index()) + std::visit(bytes, action);
}

Program Launch(int number)
{
    const char* folder = std::getenv("RECORDING_FOLDER");
    REQUIRE(folder != nullptr);
    return Load(fmt::format("{}/{:04}", folder, number));
}

TEST_CASE("recorded launches")
{
    for (int pair = 0; pair < 3; ++pair) {
        const Program byHand = Launch(2 * pair);
        const Program layered = Launch(2 * pair + 1);
        REQUIRE(byHand.cores.size() == layered.cores.size());
        REQUIRE(byHand.cores.at(0).size() > 20);
        for (size_t core = 0; core < byHand.cores.size(); ++core) {
            REQUIRE(byHand.cores[core].size() == layered.cores[core].size());
            for (size_t step = 0; step < byHand.cores[core].size(); ++step) {
                INFO("pair ", pair, ", core ", core, ", instruction ", step);
                REQUIRE(BytesOf(byHand.cores[core][step].action) == BytesOf(layered.cores[core][step].action));
            }
        }
    }
}

} // namespace
} // namespace fractile::mutation
