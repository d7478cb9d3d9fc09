// Runs the rewriter's steps, and removes the words that only they need.
#include "tools/driver/rewrite/rewrite.hpp"

#include "tools/driver/rewrite/passes.hpp"
#include "tools/driver/rewrite/words.hpp"

namespace fractile::driver {
namespace {

void EraseMarkers(Editor& editor, const Tokens& tokens)
{
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        const Token& token = tokens[index];
        if (token.text.starts_with("__") && RoleOf(token.text) == WordRole::Marker) {
            editor.Erase(index);
        } else if (token == "__mix__") {
            editor.Erase({index, tokens[index + 1] == "(" ? tokens.After(index + 1) : index + 1});
        } else if (token == "g_coreType") {
            // The kind of core is known only at run time.
            for (TokenIndex open = token.parent; tokens[open] == "("; open = tokens[open].parent) {
                if (tokens[open - 1] == "constexpr") {
                    editor.Erase(open - 1);
                }
            }
        }
    }
}

// g++ does not know these, and clang warns when it cannot obey them.
void EraseUnrollPragmas(Editor& editor, const Tokens& tokens)
{
    for (const std::string_view pragma : tokens.Pragmas()) {
        if (pragma.starts_with("#pragma unroll") || pragma.starts_with("#pragma nounroll")) {
            editor.Blank(pragma);
        }
    }
}

bool HasMain(const Tokens& tokens)
{
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] == "main" && tokens[index + 1] == "(") {
            return true;
        }
    }
    return false;
}

} // namespace

Rewritten Rewrite(std::string_view preprocessed)
{
    const Tokens tokens(preprocessed);
    Editor editor(tokens);
    Rewritten result;
    EraseMarkers(editor, tokens);
    EraseUnrollPragmas(editor, tokens);
    RewriteMemory(editor, tokens);
    RewriteOverloads(editor, tokens);
    result.cores = RewriteKernels(editor, tokens);
    RewriteLaunches(editor, tokens);
    result.hasMain = HasMain(tokens);
    result.text = editor.Result();
    for (const SourceFile& file : tokens.Files()) {
        if (file.wasOpened) {
            result.inputs.push_back({file.path, file.isSystem});
        }
    }
    return result;
}

} // namespace fractile::driver
