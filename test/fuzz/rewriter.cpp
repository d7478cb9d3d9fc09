// Any text is rewritten or refused, and text without the dialect comes back as it was.
#include "fuzz/target.hpp"
#include "tools/driver/rewrite/editor.hpp"
#include "tools/driver/rewrite/rewrite.hpp"

void Fuzz(std::string_view input)
try {
    const bool isPlain = input.find_first_of("_<#[") == std::string_view::npos;
    Require(fractile::driver::Rewrite(input).text == input || !isPlain);
} catch (const fractile::driver::SourceError&) {
}
