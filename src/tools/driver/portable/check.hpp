// `fractile c++ --portable`. Only a compiler can tell which declaration a name or a call means. So each extension is
// given a `deprecated` attribute, the unit is parsed, and the warnings that fall in device code are the answer.
#pragma once

#include <map>

#include "tools/driver/portable/extensions.hpp"

namespace fractile::driver {

class PortabilityCheck {
public:
    PortabilityCheck(Compiler& compiler, uint32_t architecture);

    // The user's flags, changed so that the warnings come, and come as plain lines.
    static Words FlagsFrom(const Words& flags);

    // Adds the attributes, and remembers where device code is. Each kind of core may bring its own text.
    std::string Mark(std::string_view preprocessed);

    // One line for each use, from what the compiler said of the marked texts. Throws if it gave no warnings at all.
    std::vector<std::string> Errors(const std::string& messages);

private:
    struct Place {
        auto operator<=>(const Place&) const = default; // NOLINT(modernize-use-nullptr)

        std::string path;
        uint32_t line;
    };

    // A name in device code. A compiler may warn of it anywhere from there to the end of its statement.
    struct Mention {
        Place place;
        uint32_t lastLine;
    };

    void NoteDeviceCode(const Tokens& tokens, const std::vector<Declared>& outline);
    void NoteWarning(std::string_view warning);

    const Architecture& architecture_;
    PortableNames portable_;
    std::set<Place> deviceLines_;
    std::multimap<std::string, Mention, std::less<>> mentions_;
    std::map<std::pair<Place, std::string>, std::string> complaints_; // by place and name
};

} // namespace fractile::driver
