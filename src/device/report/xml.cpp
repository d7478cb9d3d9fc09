// Escapes markup, and replaces what no XML parser would take.
#include "device/report/xml.hpp"

#include <nlohmann/json.hpp>

namespace fractile::report {

std::string EscapedXml(std::string_view text)
{
    using nlohmann::json;
    const auto valid = json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace)).get<std::string>();
    std::string escaped;
    for (const char character : valid) {
        switch (character) {
        case '&': escaped += "&amp;"; break;
        case '<': escaped += "&lt;"; break;
        case '>': escaped += "&gt;"; break;
        case '"': escaped += "&quot;"; break;
        default: escaped += static_cast<unsigned char>(character) < ' ' ? "\uFFFD" : std::string(1, character);
        }
    }
    return escaped;
}

} // namespace fractile::report
