// A name is a macro if the preprocessor asks for it, or if the source defines no constant, alias or default of that
// name.
#include "tools/tune/parameters.hpp"

#include <regex>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "tools/driver/rewrite/rewrite.hpp"

namespace fractile::tune {
namespace {

using driver::Definition;
using driver::Words;

// A line of the source in which a parameter's name occurs.
struct Mention {
    std::string place;
    std::string line;
};

std::vector<Mention> MentionsOf(const std::string& name, const std::vector<driver::InputFile>& files)
{
    const std::regex word("\\b" + name + "\\b");
    std::vector<Mention> mentions;
    for (const driver::InputFile& file : files) {
        const std::string text = driver::ReadIfPresent(file.path).value_or("");
        for (size_t at = 0; (at = text.find(name, at)) != text.npos;) {
            const size_t start = text.rfind('\n', at) + 1;
            at = std::min(text.find('\n', at), text.size());
            if (std::string line = text.substr(start, at - start); std::regex_search(line, word)) {
                const auto number = std::ranges::count(std::string_view(text).substr(0, start), '\n') + 1;
                mentions.push_back({fmt::format("{}:{}", file.path, number), std::move(line)});
            }
        }
    }
    return mentions;
}

const Mention* FindDirective(const std::vector<Mention>& mentions, const std::string& pattern)
{
    const std::regex directive("^\\W*#\\s*" + pattern);
    const auto found =
        std::ranges::find_if(mentions, [&](const Mention& one) { return std::regex_search(one.line, directive); });
    return found == mentions.end() ? nullptr : &*found;
}

std::string PlaceOf(const Definition& definition) { return fmt::format("{}:{}", definition.file, definition.line); }

// The source's own definitions hide those of its headers, which mostly pass a template's argument on.
std::optional<Definition> ChooseDefinition(const Parameter& parameter, const driver::Tokens& tokens,
                                           const driver::Path& source)
{
    const std::string name = parameter.Name();
    const std::vector<Definition> all = driver::DefinitionsOf(tokens, name);
    const std::string place = parameter.label.substr(std::min(name.size() + 1, parameter.label.size()));
    std::vector<Definition> chosen;
    const auto choose = [&](bool onlyInSource) {
        for (const Definition& one : all) {
            const std::string whole = '/' + PlaceOf(one);
            if ((place.empty() || whole.ends_with(':' + place) || whole.ends_with('/' + place)) &&
                (!onlyInSource || one.file == source) && std::ranges::count(chosen, one) == 0) {
                chosen.push_back(one);
            }
        }
    };
    choose(true);
    if (chosen.empty()) {
        choose(false);
    }
    if (chosen.size() == 1 || (all.empty() && place.empty())) {
        return chosen.empty() ? std::nullopt : std::optional(chosen.front());
    }
    Words labels;
    for (const Definition& one : chosen.empty() ? all : chosen) {
        labels.push_back(fmt::format("{}@{}", name, PlaceOf(one)));
    }
    throw std::invalid_argument(
        fmt::format("--param got {}, which names {} constants, aliases or default template arguments{}{}",
                    parameter.label, chosen.size(), labels.empty() ? "" : "; give one of ", fmt::join(labels, ", ")));
}

[[noreturn]] void RefuseUnused(const Parameter& parameter, const driver::Path& source)
{
    throw std::invalid_argument(
        fmt::format("--param got {}, which '{}' never uses; give the name of a macro, a constant, an alias or a "
                    "template parameter with a default",
                    parameter.label, source.string()));
}

// Whether any value of this parameter changes the preprocessed text, with the others at `values`.
bool ChangesText(const std::vector<Parameter>& parameters, size_t index, const driver::BuildRequest& request,
                 Words values)
{
    std::vector<Parameter> others = parameters;
    Words ofOthers = values;
    others.erase(others.begin() + static_cast<ptrdiff_t>(index));
    ofOthers.erase(ofOthers.begin() + static_cast<ptrdiff_t>(index));
    const std::string without = driver::Preprocess(RequestFor(request, others, ofOthers));
    return std::ranges::any_of(parameters[index].values, [&](const std::string& value) {
        values[index] = value;
        return driver::Preprocess(RequestFor(request, parameters, values)) != without;
    });
}

// A macro is suspect if the source defines it again or never spells it out. It may still matter, so the preprocessor
// decides.
void RequireMacrosToMatter(const std::vector<Parameter>& parameters, const driver::BuildRequest& request)
{
    Words firstValues;
    for (const Parameter& parameter : parameters) {
        firstValues.push_back(parameter.values.front());
    }
    driver::BuildRequest first = RequestFor(request, parameters, firstValues);
    first.flags.emplace_back("-dD"); // keeps each #define that takes effect
    const std::string text = driver::Preprocess(first, {CoreKind::Cube});
    const std::vector<driver::InputFile> files =
        driver::FilesReadFor(text + driver::Preprocess(first, {CoreKind::Vector}));
    for (size_t index = 0; index < parameters.size(); ++index) {
        const Parameter& parameter = parameters[index];
        const std::string name = parameter.Name();
        const std::vector<Mention> mentions = MentionsOf(name, files);
        const std::string directive = "\n#define " + name + ' ';
        const bool isRedefined = text.find(directive) != text.rfind(directive);
        if (parameter.definition || (!isRedefined && !mentions.empty()) ||
            ChangesText(parameters, index, request, firstValues)) {
            continue;
        }
        if (const Mention* own = FindDirective(mentions, "define\\s+" + name + "\\b")) {
            throw std::invalid_argument(fmt::format(
                "--param got {0}, which {1} defines itself; put that line under #ifndef {0}", name, own->place));
        }
        RefuseUnused(parameter, request.source);
    }
}

} // namespace

Words SplitValues(const std::string& list)
{
    const driver::Tokens tokens(list);
    Words values;
    size_t start = 0;
    for (driver::TokenIndex comma = 0; (comma = tokens.FindFrom(comma, {","})) < tokens.Size(); ++comma) {
        const size_t end = tokens[comma].text.data() - list.data();
        values.push_back(boost::trim_copy(list.substr(start, end - start)));
        start = end + 1;
    }
    values.push_back(boost::trim_copy(list.substr(start)));
    return values;
}

void FindInSource(std::vector<Parameter>& parameters, const driver::BuildRequest& request)
{
    const std::string text = driver::Preprocess(request);
    const driver::Tokens tokens(text);
    const std::vector<driver::InputFile> files = driver::FilesReadFor(text);
    for (Parameter& parameter : parameters) {
        const std::string name = parameter.Name();
        const std::vector<Mention> mentions = MentionsOf(name, files);
        if (name == parameter.label && FindDirective(mentions, "(if|elif)") != nullptr) {
            continue;
        }
        parameter.definition = ChooseDefinition(parameter, tokens, request.source);
        parameter.isAssumedMacro = !parameter.definition;
        const auto isDefinition = [&](const Mention& one) { return one.place == PlaceOf(*parameter.definition); };
        if (parameter.definition && mentions.size() == 1 && isDefinition(mentions.front()) &&
            mentions.front().line.find(name) == mentions.front().line.rfind(name)) {
            RefuseUnused(parameter, request.source);
        }
    }
    RequireMacrosToMatter(parameters, request);
}

driver::BuildRequest RequestFor(driver::BuildRequest request, const std::vector<Parameter>& parameters,
                                const Words& values)
{
    for (size_t index = 0; index < parameters.size(); ++index) {
        if (const Parameter& parameter = parameters[index]; parameter.definition) {
            request.redefinitions.push_back({*parameter.definition, values[index]});
        } else {
            request.flags.push_back(fmt::format("-D{}={}", parameter.label, values[index]));
        }
    }
    return request;
}

} // namespace fractile::tune
