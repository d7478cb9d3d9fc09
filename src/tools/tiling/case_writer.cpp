// Writes a tiling case.
#include "tools/tiling/case_file.hpp"
#include "tools/tiling/case_words.hpp"

namespace fractile {
namespace {

// Null for the position of scales that are not there.
template <class Field>
Json JsonOf(const Field& field)
{
    if constexpr (std::is_same_v<Field, OperandType>) {
        return field.scaled ? JsonOf(field.scalePosition) : Json();
    } else if constexpr (std::is_enum_v<Field>) {
        return WordOf(field);
    } else {
        return field;
    }
}

} // namespace

std::string WriteCase(const std::string& name, const TilingCase& product)
{
    constexpr TilingCase omitted = OmittedCase();
    Json written = {{"name", name}};
    ForEachCaseKey(product, [&](const char* key, const auto& field) { written[key] = JsonOf(field); });
    Json config;
    ForEachConfigKey(product, [&](const char* key, const auto& field) { config[key] = JsonOf(field); });
    ForEachConfigKey(omitted, [&](const char* key, const auto& field) {
        if (config[key] == JsonOf(field)) {
            config.erase(key);
        }
    });
    written["config"] = config;

    // A field that happens to have its default is written all the same, so that a reader sees the whole plan.
    for (const auto& [key, field] : kTilingFields) {
        if (product.tiling.*field != 0 || omitted.tiling.*field != 0) {
            written["tiling"][key] = product.tiling.*field;
        }
    }
    return Dump(written);
}

} // namespace fractile
