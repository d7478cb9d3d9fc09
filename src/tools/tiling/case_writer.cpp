// Writes a tiling case.
#include <type_traits>

#include <fmt/format.h>

#include "tools/tiling/case_file.hpp"
#include "tools/tiling/case_words.hpp"
#include "tools/tiling/json_tree.hpp"

namespace fractile {
namespace {

// The member as JSON; empty for the position of scales that are not there.
template <class Value>
std::string Member(std::string_view key, const Value& value)
{
    if constexpr (std::is_same_v<Value, OperandType>) {
        return value.scaled ? Member(key, value.scalePosition) : "";
    } else if constexpr (std::is_enum_v<Value>) {
        return fmt::format("\"{}\": \"{}\"", key, WordOf(value));
    } else {
        return fmt::format("\"{}\": {}", key, value);
    }
}

std::vector<std::string> ConfigMembers(const TilingCase& product)
{
    std::vector<std::string> members;
    ForEachConfigKey(product, [&](std::string_view key, const auto& value) { members.push_back(Member(key, value)); });
    return members;
}

} // namespace

std::string WriteCase(const std::string& name, const TilingCase& product)
{
    constexpr TilingCase omitted = OmittedCase();
    std::vector<std::string> config = ConfigMembers(product);
    std::erase_if(config, [usual = ConfigMembers(omitted)](const std::string& member) {
        return std::ranges::find(usual, member) != usual.end();
    });

    // A field that happens to have its default is written all the same, so that a reader sees the whole plan.
    std::vector<std::string> tiling;
    for (const auto& [key, field] : kTilingFields) {
        if (product.tiling.*field != 0 || omitted.tiling.*field != 0) {
            tiling.push_back(Member(key, product.tiling.*field));
        }
    }
    return fmt::format(R"({{"name": {}, {}, {}, {}, {}, {}, "config": {{{}}}, "tiling": {{{}}}}})", Quoted(name),
                       Member("arch", product.architecture), Member("a", product.a.type), Member("b", product.b.type),
                       Member("c", product.c.type), Member("bias", product.bias.type), fmt::join(config, ", "),
                       fmt::join(tiling, ", "));
}

} // namespace fractile
