// For whole programs that make one mistake after another.
#pragma once

#include <cstdio>
#include <fstream>
#include <string>

#include <fractile/runtime/findings.hpp>

namespace expected {

inline int failures = 0;

inline void Require(bool holds, const std::string& what)
{
    if (!holds) {
        ++failures;
        std::printf("FAIL: %s\n", what.c_str());
    }
}

inline bool HasMark(const fractile::SourceLine& where, const std::string& mark)
{
    std::ifstream file(where.file);
    std::string text;
    for (int line = 0; line < where.line; ++line) {
        std::getline(file, text);
    }
    return text.find("// " + mark) != std::string::npos;
}

template <class Run>
void Nothing(const std::string& name, Run run)
{
    const fractile::FindingCapture capture;
    run();
    Require(capture.Findings().empty(), name + " draws " + capture.Text());
}

// run(false) must draw a finding of that kind, which names the line whose comment is `mark`, and run(true) nothing.
template <class Run>
void Finding(fractile::FindingKind kind, const std::string& mark, Run run)
{
    Nothing("the twin of " + mark, [&] { run(true); });
    const fractile::FindingCapture capture;
    run(false);
    bool isFound = false;
    for (const fractile::Finding& finding : capture.Findings()) {
        isFound = isFound || (finding.kind == kind && HasMark(finding.where, mark));
        for (const auto& note : finding.notes) {
            isFound = isFound || (finding.kind == kind && HasMark(note.where, mark));
        }
    }
    Require(isFound, mark + " draws " + capture.Text());
}

inline int Verdict()
{
    std::puts(failures == 0 ? "PASS" : "FAIL");
    return failures == 0 ? 0 : 1;
}

} // namespace expected
