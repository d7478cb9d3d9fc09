// Reads the values of a command's parameters.
#include "tools/cli/command.hpp"

#include <charconv>
#include <stdexcept>

namespace fractile::cli {

std::string Arguments::Text(const std::string& name, const std::string& fallback) const
{
    return Has(name) ? values.at(name).back() : fallback;
}

std::vector<std::string> Arguments::List(const std::string& name) const
{
    return Has(name) ? values.at(name) : std::vector<std::string>{};
}

int64_t Arguments::Integer(const std::string& name, int64_t least, int64_t most, int64_t fallback) const
{
    if (!Has(name)) {
        return fallback;
    }
    const std::string text = Text(name);
    int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size() || number < least || number > most) {
        throw std::invalid_argument(name + " got '" + text + "'; it takes a whole number from " +
                                    std::to_string(least) + " to " + std::to_string(most));
    }
    return number;
}

} // namespace fractile::cli
