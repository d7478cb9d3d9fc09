// Runs the rewriter's steps in order. The smallest of them are here too.
#include "tools/driver/rewrite/rewrite.hpp"

#include "tools/driver/rewrite/host_functions.hpp"
#include "tools/driver/rewrite/passes.hpp"
#include "tools/driver/rewrite/preamble.hpp"
#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

// On a device, a division by zero does not trap; see runtime/divisor.hpp.
void GuardDivisors(Editor& editor, const Tokens& tokens)
{
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (!tokens[index].IsOneOf({"/", "%"}) || tokens[index - 1] == "operator" || !tokens.IsUsers(index)) {
            continue;
        }
        const bool assigns = tokens[index + 1] == "=";
        const Token& divisor = tokens[index + (assigns ? 2 : 1)];
        const bool isPlain = divisor.kind == TokenKind::Literal || divisor.IsOneOf({"sizeof", "...", "{"});
        if ((assigns || !isPlain) && tokens[index - 1] != "..." &&
            IsDeviceHead(tokens, FunctionAround(tokens, index))) {
            const std::string guard = tokens[index] == "/" ? "Divisor" : "Modulus";
            editor.InsertBefore(index + (assigns ? 2 : 1),
                                "::fractile::detail::" + guard + (assigns ? "{} =" : "{}->*"));
        }
    }
}

// When a unit is compiled more than once, the objects share each variable. So none may optimise one away.
void MarkVariablesUsed(Editor& editor, const Tokens& tokens)
{
    for (TokenIndex end = 0; end < tokens.Size(); ++end) {
        if (tokens[end] != ";" || !tokens.IsUsers(end) || ScopeAround(tokens, end) != ScopeKind::Namespace) {
            continue;
        }
        const Declaration declaration = DeclarationAround(tokens, tokens.Before(end));
        const TokenRange words = declaration.specifiers.range;
        if (declaration.declarators.empty() || declaration.declaresTypes ||
            tokens.Has(words, {"constexpr", "extern", "template"})) {
            continue;
        }
        const Declarator& last = declaration.declarators.back();
        if (last.end == end && tokens[last.name.last] != "final" &&
            (!last.isFunction || tokens[last.initializer.begin].kind == TokenKind::Literal)) {
            editor.InsertBefore(words.begin, "[[gnu::used]]");
        }
    }
}

// Likewise for a function's statics, which the host's code and a kernel may share.
void MarkStaticsUsed(Editor& editor, const Tokens& tokens)
{
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] == "static" && tokens.IsUsers(index) && tokens[index - 1].IsOneOf({"{", "}", ";"}) &&
            tokens[index + 1] != "constexpr" && ScopeAround(tokens, index) == ScopeKind::Block) {
            editor.InsertBefore(index, "[[gnu::used]]");
        }
    }
}

// Whether the unit has a main. One that is not kept becomes an inline function that nothing calls, which still
// instantiates the kernels that it launches.
bool RewriteMain(Editor& editor, const Tokens& tokens, bool keepsMain)
{
    bool hasMain = false;
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] == "main" && tokens[index + 1] == "(") {
            hasMain = true;
            if (!keepsMain && tokens[index].parent == kNoToken) {
                editor.Replace(index, "inline fractileMain");
            }
        }
    }
    return hasMain;
}

bool SpecialisesInClass(const Tokens& tokens)
{
    for (TokenIndex index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] == "template" && tokens[index + 1] == "<" && tokens[index + 2] == ">" &&
            ScopeAround(tokens, index) == ScopeKind::Class) {
            return true;
        }
    }
    return false;
}

Pieces MakePieces(Editor& editor, const Tokens& tokens)
{
    Pieces pieces;
    pieces.whole = PartAtPreamble(editor, tokens);
    pieces.sourceOfKernels = WithoutHostFunctions(editor, tokens);
    pieces.kernelNames = DeclareKernels(editor, tokens);
    if (!pieces.kernelNames.empty()) {
        pieces.host = PartAtPreamble(editor, tokens);
    }
    return pieces;
}

} // namespace

Rewritten Rewrite(std::string_view preprocessed, const RewriteOptions& options)
{
    const Tokens tokens(preprocessed);
    Editor editor(tokens);
    if (RespellMarkers(editor, tokens) || EmptySimtFunctions(editor, tokens)) {
        return Rewrite(editor.Result(), options);
    }

    RefuseWhatIsOutOfScope(tokens);
    Rewritten result;
    result.kindUse = RewriteCoreType(editor, tokens, options);
    const bool isForOneKind = result.kindUse == KindUse::Constant;
    if (isForOneKind || options.makesPieces) {
        MarkVariablesUsed(editor, tokens);
    }
    if (options.makesPieces) {
        MarkStaticsUsed(editor, tokens);
    }
    GuardDivisors(editor, tokens);
    RewriteMemory(editor, tokens);
    RewriteOverloads(editor, tokens);
    RewriteSpaceOverloads(editor, tokens);
    RewriteVectorFunctions(editor, tokens);
    result.announcesAccesses = RewriteDereferences(editor, tokens, options.announcesAccesses);
    EraseMarkers(editor, tokens);
    EraseUnrollPragmas(editor, tokens);
    result.kernels = RewriteKernels(editor, tokens, isForOneKind ? std::optional(options.kind) : std::nullopt, options);
    RewriteKernelSymbols(editor, tokens);
    RewriteLaunches(editor, tokens);
    result.hasMain = RewriteMain(editor, tokens, options.keepsMain);
    result.specialisesInClass = SpecialisesInClass(tokens);
    OmitUnnamed(editor, tokens);
    result.text = editor.Result();
    if (options.makesPieces) {
        result.pieces = MakePieces(editor, tokens);
    }
    return result;
}

std::vector<InputFile> FilesReadFor(std::string_view preprocessed)
{
    std::string markers; // only the line markers are lexed, which are a hundredth of the text
    for (size_t at = 0, end = 0; at < preprocessed.size(); at = end) {
        end = std::min(preprocessed.find('\n', at), preprocessed.size()) + 1;
        markers += preprocessed[at] == '#' ? preprocessed.substr(at, end - at) : "";
    }
    const Tokens tokens(markers);
    std::vector<InputFile> files;
    for (const SourceFile& file : tokens.Files()) {
        if (file.wasOpened) {
            files.push_back({file.path, file.isSystem});
        }
    }
    return files;
}

} // namespace fractile::driver
